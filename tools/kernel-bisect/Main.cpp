// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// kernel-bisect: finds the rewrite of one kernel that makes a check fail.

#include "Measure/Record/Record.h"
#include "Measure/Report/KernelName.h"
#include "Measure/Tuning/BisectFolder.h"
#include "Support/Files.h"
#include "Support/Names.h"
#include "Support/TempFolder.h"
#include "common/Tool.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace nvptx_passes;

static const Tool This{"kernel-bisect"};
static constexpr const char *Overview =
    R"(finds the rewrite of one kernel that makes a check fail

  The build must load the plugin, or use nvcc-clang, and compile every time.

  Examples:
    kernel-bisect --build 'make -B' --check './app --self-test'
)";

static constexpr const char *OnlyAtTimes =
    "the same steps both pass and fail the check; does it fail only at times?";

static cl::OptionCategory Options("Options");
static cl::opt<std::string> Build("build", cl::Required, cl::cat(Options),
                                  cl::value_desc("command"),
                                  cl::desc("Builds the program"));
static cl::opt<std::string>
    Check("check", cl::Required, cl::cat(Options), cl::value_desc("command"),
          cl::desc("Exits with 0 if the program is right"));
static cl::opt<double>
    Timeout("timeout", cl::cat(Options), cl::value_desc("seconds"),
            cl::desc("A check that takes longer has failed"));

namespace {

class Bisection {
public:
  explicit Bisection(std::string Path)
      : Folder{Path}, Log(std::move(Path) + "/log") {}

  Error run();

private:
  Expected<bool> succeeds(const std::string &Command, double Seconds) const;
  Expected<bool> passes();
  Expected<bool> passesWith(size_t Count);
  Expected<size_t> firstFailingStep(size_t Good, size_t Bad);
  Error failure(const Twine &Message) const;

  BisectFolder Folder;
  std::string Log;
  BisectSteps Steps;
  bool IsBuilt = false;
};

} // namespace

Expected<bool> Bisection::succeeds(const std::string &Command,
                                   double Seconds) const {
  RecordOptions How;
  How.Timeout = Seconds;
  // A compiler cache would not see that the steps have changed.
  How.Environment = {BisectFolder::Variable + ("=" + Folder.Path),
                     "CCACHE_DISABLE=1", "SCCACHE_NO_CACHE=1"};
  How.Input = "/dev/null";
  How.Output = How.Errors = Log;
  Expected<RunRecord> Run = recordRun({"/bin/sh", "-c", Command}, How);
  if (!Run)
    return Run.takeError();
  if (Run->End == Ending::Interrupted)
    return createStringError("interrupted");
  return Run->Status == 0;
}

// A build that fails counts as a failed check.
Expected<bool> Bisection::passes() {
  if (Error E = succeeds(Build, 0).moveInto(IsBuilt))
    return E;
  return IsBuilt ? succeeds(Check, Timeout) : false;
}

Expected<bool> Bisection::passesWith(size_t Count) {
  if (Error E = Folder.allow(ArrayRef(Steps).take_front(Count)))
    return E;
  Expected<bool> Passes = passes();
  if (Passes)
    errs() << formatv("with {0} of {1} steps, the {2}\n", Count, Steps.size(),
                      *Passes   ? "check passes"
                      : IsBuilt ? "check fails"
                                : "build fails");
  return Passes;
}

// Ends with the last lines of the last command.
Error Bisection::failure(const Twine &Message) const {
  std::string Text = Message.str();
  for (const std::string &Line : lastLinesOf(Log))
    Text += "\n  | " + printable(Line);
  return createStringError(Text);
}

// A symbol may change with the compiler's flags, and a name does not.
static std::string parameterName(StringRef Symbol) {
  return percentEncoded(kernelName(Symbol), [](char C) {
    return isPrint(C) && !StringRef("%;'\"$`[?\\").contains(C);
  });
}

static void printCulprits(ArrayRef<BisectStep> Culprits) {
  MapVector<StringRef, std::string> Parameters;
  for (const BisectStep &Step : Culprits) {
    outs() << formatv("The check fails with {0} in '{1}'.\n", Step.Rewrite,
                      printable(kernelName(Step.Symbol)));
    if (Step.Rewrite == "registers")
      outs() << "Remove registers=N from the choices of that kernel.\n";
    else
      Parameters[Step.Symbol] += ";no-" + Step.Rewrite;
  }
  if (Parameters.empty())
    return;
  outs()
      << "To turn that off, give this text to --passes or -ptx-passes. If "
         "you have passes of your own, put them in place of ptx-default.\n  ";
  for (const auto &[Symbol, Off] : Parameters)
    outs() << "ptx-kernel<name=" << parameterName(Symbol) << ";optional" << Off
           << ">,";
  outs() << "ptx-default\n";
}

// The check is known to pass with the first Good steps, and to fail with Bad.
Expected<size_t> Bisection::firstFailingStep(size_t Good, size_t Bad) {
  while (Bad - Good > 1) {
    size_t Middle = (Good + Bad) / 2;
    Expected<bool> Passes = passesWith(Middle);
    if (!Passes)
      return Passes.takeError();
    (*Passes ? Good : Bad) = Middle;
  }
  return Good;
}

Error Bisection::run() {
  bool Passes = false;
  if (Error E = passes().moveInto(Passes))
    return E;
  if (Passes)
    return createStringError("the check passes, so there is nothing to find");
  if (Error E = Folder.allSteps().moveInto(Steps))
    return E;
  if (Steps.empty())
    return failure(IsBuilt ? "no rewrite has changed a kernel; does the build "
                             "compile every time, and with the plugin?"
                           : "the build fails");
  if (Error E = passesWith(0).moveInto(Passes))
    return E;
  if (!Passes)
    return failure("it also fails with no rewrite of a single kernel; "
                   "debugging.md says what to try next");
  // Each culprit is taken out, until the check passes with all the other steps.
  constexpr size_t MostCulprits = 8;
  BisectSteps Culprits;
  for (size_t Good = 0; Culprits.size() != MostCulprits;) {
    if (Error E = passesWith(Steps.size()).moveInto(Passes))
      return E;
    if (Passes)
      break;
    if (Good == Steps.size())
      return createStringError(OnlyAtTimes);
    if (Error E = firstFailingStep(Good, Steps.size()).moveInto(Good))
      return E;
    Culprits.push_back(Steps[Good]);
    Steps.erase(Steps.begin() + Good);
  }
  if (Culprits.empty())
    return createStringError(OnlyAtTimes);
  printCulprits(Culprits);
  return Passes ? Error::success()
                : createStringError("more steps than these may fail the check");
}

int main(int Argc, char **Argv) {
  if (!This.parseOptions(Argc, Argv, Options, Overview))
    return ExitUsage;
  if (!(Timeout >= 0))
    return This.misuse("--timeout must not be negative");
  TempFolder Folder;
  if (Error E = Folder.create())
    return This.exitCode(std::move(E));
  catchInterrupts();
  int Status = This.exitCode(Bisection(Folder.path()).run());
  return Interrupt ? 128 + Interrupt : Status;
}
