// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Drivers and scripts turn the death of their child into an ordinary status, so
// their messages are read too. For those whose words are not known here, a
// failure has to happen twice.

#include "Support/TrialRun.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <cstring>

using namespace llvm;

namespace nvptx_passes {

char AbortedRun::ID;

void AbortedRun::log(raw_ostream &OS) const {
  OS << '\'' << Program << "' ";
  if (std::optional<int> Signal = signalIn(Run.Status))
    OS << "was ended by signal " << *Signal << " (" << strsignal(*Signal)
       << ')';
  else
    OS << "did not finish its work (exit status " << Run.Status << ')';
  if (std::string Messages = Run.Output + Run.Errors; !Messages.empty())
    OS << ":\n" << StringRef(Messages).rtrim();
}

bool wasKilledOrStarved(int Status, StringRef Messages) {
  static constexpr StringLiteral Reports =
      "terminated with signal|"    // collect2
      "signal terminated program|" // gcc
      "due to signal|"             // clang and nvcc
      "was ended by signal|"       // our own tools and the plugin
      "(^| )Killed( |$)|"          // shells and make
      "Memory allocation failure|" // ptxas
      "memory exhausted|"          // GNU ld
      "out of memory|Cannot allocate memory";
  return signalIn(Status) || Regex(Reports, Regex::Newline).match(Messages);
}

Expected<FinishedProcess> runTrial(ArrayRef<StringRef> Command,
                                   ArrayRef<const ScratchFile *> Inherited,
                                   Streams Mode) {
  assert(Mode != Streams::Shared && "the messages are needed");
  for (bool WasRefused = false;; WasRefused = true) {
    Expected<FinishedProcess> Run = runProcess(Command, Inherited, Mode);
    if (!Run || Run->Status == 0)
      return Run;
    if (std::string Messages = Run->Output + Run->Errors;
        Messages.empty() || wasKilledOrStarved(Run->Status, Messages))
      return make_error<AbortedRun>(Command[0], std::move(*Run));
    if (WasRefused)
      return Run;
  }
}

Expected<FinishedProcess> runTrialByName(StringRef Program,
                                         ArrayRef<std::string> Arguments,
                                         Streams Mode) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  if (!Path)
    return createFileError(Program, Path.getError());
  std::vector<StringRef> Command{*Path};
  append_range(Command, Arguments);
  return runTrial(Command, {}, Mode);
}

} // namespace nvptx_passes
