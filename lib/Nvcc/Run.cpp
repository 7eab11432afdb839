// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A compiler that crashes does so in every build, and counts as one that has
// refused the file.

#include "Nvcc/Run.h"

#include "Support/TrialRun.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <csignal>

using namespace llvm;

namespace nvptx_passes {

// Quoted source lines begin with a space, and could say anything.
static StringRef firstError(StringRef Messages) {
  static const Regex Line("^([^ ].*)?(error|ERROR|fatal) *:.*$",
                          Regex::Newline);
  SmallVector<StringRef> Match;
  return Line.match(Messages, &Match) ? Match[0] : "";
}

Expected<std::string> runStep(ArrayRef<std::string> Command) {
  Expected<FinishedProcess> Run = runProcess(to_vector_of<StringRef>(Command));
  if (!Run)
    return Run.takeError();
  if (Run->Status == 0)
    return std::move(Run->Output);
  std::optional<int> Signal = signalIn(Run->Status);
  bool Crashed = Signal && is_contained({SIGSEGV, SIGABRT, SIGILL, SIGBUS,
                                         SIGFPE, SIGTRAP},
                                        *Signal);
  StringRef Why = firstError(Run->Output);
  if (wasKilledOrStarved(Crashed ? 1 : Run->Status, Why))
    return make_error<AbortedRun>(Command[0], std::move(*Run));
  StringRef Name = sys::path::filename(Command[0]);
  if (Why.empty())
    return createStringError(Name + " ended with status " + Twine(Run->Status));
  return createStringError(Name + " says \"" + Why + "\"");
}

} // namespace nvptx_passes
