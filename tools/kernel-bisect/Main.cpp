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
  constexpr size_t MostLines = 8;
  std::string Text = Message.str();
  auto Printed = expectedToOptional(readFile(Log));
  SmallVector<StringRef> Lines;
  if (Printed)
    (*Printed)->getBuffer().split(Lines, '\n', -1, /*KeepEmpty=*/false);
  for (StringRef Line : ArrayRef(Lines).take_back(MostLines))
    Text += "\n  | " + printable(Line.str());
  return createStringError(Text);
}

static void printCulprit(const BisectStep &Step) {
  outs() << formatv("The first step that fails is {0} in '{1}'.\n",
                    Step.Rewrite, printable(kernelName(Step.Symbol)));
  if (Step.Rewrite == "registers")
    outs() << "Remove registers=N from the choices of that kernel.\n";
  else
    outs() << formatv("These passes do without it:\n"
                      "  ptx-kernel<name={0};no-{1}>,ptx-default\n",
                      printable(Step.Symbol), Step.Rewrite);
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
  // The first build also had the rewrites that changed nothing.
  size_t Good = 0, Bad = Steps.size() + 1;
  while (Bad - Good > 1) {
    size_t Middle = (Good + Bad) / 2;
    if (Error E = passesWith(Middle).moveInto(Passes))
      return E;
    (Passes ? Good : Bad) = Middle;
  }
  if (Good == Steps.size())
    return createStringError(
        "the check now passes with every step; does it fail only at times?");
  printCulprit(Steps[Good]);
  return Error::success();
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
