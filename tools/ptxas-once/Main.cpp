// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptxas-once: a drop-in for ptxas that assembles identical kernels once.

#include "Assemble.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "common/Tool.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;
using namespace nvptx_passes;

static constexpr Tool This{"ptxas-once"};
static constexpr const char *Help =
    R"(OVERVIEW: ptxas, but identical kernels are assembled and stored once

USAGE: ptxas-once [options] [ptxas flags] FILE

  Whatever it does not understand, it leaves to ptxas unchanged, whose exit
  status and messages are then its own. As for ptxas, the input "-" is standard
  input, but the output "-" is a file; use /dev/stdout.

  Examples:
    ptxas-once -arch=sm_90 kernels.ptx -o kernels.cubin
    clang++ --offload-arch=sm_90 --ptxas-path=ptxas-once -c app.cu

OPTIONS:
  --real-ptxas=FILE  The ptxas to run. Default: the first on PATH, else the one
                     beside this tool, in $CUDA_PATH/bin or in /usr/local/cuda/bin
  --explain          Say how many kernels were restored, or why none was
  --help             Show this text; `ptxas --help` lists the other flags
  --version          Show the versions of ptxas and of this tool
)";

static std::optional<std::string> choosePtxas(StringRef Chosen) {
  if (Chosen.empty())
    return findPtxas();
  return isUsablePtxas(Chosen) ? std::optional(Chosen.str()) : std::nullopt;
}

static int becomePtxas(const std::string &Ptxas, const Arguments &Args) {
  // Each points to the end of a string of argv, and so is terminated.
  std::vector<const char *> Command{Ptxas.c_str()};
  for (StringRef Arg : Args.Unchanged)
    Command.push_back(
        Arg.data()); // NOLINT(bugprone-suspicious-stringview-data-usage)
  Command.push_back(nullptr);
  execv(Ptxas.c_str(), const_cast<char **>(Command.data()));
  return This.fail("cannot run '" + Ptxas +
                   "': " + errnoAsErrorCode().message());
}

// ptxas would open /dev/stdout anew, and so empty a file that is appended to.
static int relayOutputOfPtxas(StringRef Ptxas, const Arguments &Args) {
  Expected<ScratchFile> Out = ScratchFile::create();
  if (!Out)
    return This.exitCode(Out.takeError());
  std::vector<StringRef> Command = Args.Unchanged;
  StringRef &OutputArgument = Command[*Args.OutputIndex];
  std::string Redirected =
      OutputArgument.drop_back(Args.Output.size()).str() + Out->path();
  OutputArgument = Redirected;
  Command.insert(Command.begin(), Ptxas);

  Expected<FinishedProcess> Run = runProcess(Command, {&*Out}, Streams::Shared);
  if (!Run)
    return This.exitCode(Run.takeError());
  if (Run->Status != 0)
    return Run->Status;
  Expected<std::string> Cubin = Out->read();
  return This.exitCode(Cubin ? writeFileWhole(Args.Output, *Cubin)
                             : Cubin.takeError());
}

// Standard input can be read once only, and ptxas needs it again.
static Error refillStandardInput(StringRef Contents) {
  Expected<ScratchFile> Copy = ScratchFile::create(Contents);
  if (!Copy)
    return Copy.takeError();
  return dup2(Copy->descriptor(), STDIN_FILENO) < 0
             ? errorCodeToError(errnoAsErrorCode())
             : Error::success();
}

int main(int Argc, char **Argv) {
  Arguments Args(ArrayRef(Argv + 1, Argv + Argc));
  if (Args.Help)
    return This.exitCode(writeFileWhole("-", Help));
  if (Args.Unchanged.empty())
    return This.misuse("no input file");
  std::optional<std::string> Ptxas = choosePtxas(Args.RealPtxas);
  if (Args.Version) {
    // Front ends read the version of ptxas off this.
    if (Error E = Ptxas ? runProcess({*Ptxas, "--version"}, {}, Streams::Shared)
                              .takeError()
                        : Error::success())
      return This.exitCode(std::move(E));
    This.printVersion(outs());
    return ExitSuccess;
  }
  if (!Ptxas)
    return This.fail(Args.RealPtxas.empty()
                         ? "no ptxas found; name one with --real-ptxas=FILE"
                         : "cannot run '" + Args.RealPtxas + "'");

  auto LeaveToPtxas = [&](const std::string &Why) {
    if (Args.Explain)
      WithColor::note(errs(), This.Name)
          << "ptxas runs unchanged: " << Why << '\n';
    return Args.OutputIndex && descriptorNamedBy(Args.Output)
               ? relayOutputOfPtxas(*Ptxas, Args)
               : becomePtxas(*Ptxas, Args);
  };
  if (!Args.NotUnderstood.empty())
    return LeaveToPtxas(Args.NotUnderstood);
  if (Args.Input != "-" && !sys::fs::is_regular_file(Args.Input))
    return LeaveToPtxas("the input is not a regular file");
  auto PTX = readFile(Args.Input);
  if (!PTX)
    return LeaveToPtxas(toString(PTX.takeError()));

  Expected<AssembledOnce> Result =
      assembleOnce(*Ptxas, Args, (*PTX)->getBuffer());
  if (!Result) {
    std::string Why = toString(Result.takeError());
    if (Error E = Args.Input == "-" ? refillStandardInput((*PTX)->getBuffer())
                                    : Error::success())
      return This.exitCode(std::move(E));
    return LeaveToPtxas(Why);
  }
  errs() << Result->Whole.Log;
  if (Args.Explain)
    WithColor::note(errs(), This.Name)
        << "restored " << Result->Restored << " kernels from their twins\n";
  // To ptxas, this is a name like any other.
  StringRef Output = Args.Output == "-" ? "./-" : Args.Output;
  return This.exitCode(writeFileWhole(Output, Result->Whole.Cubin));
}
