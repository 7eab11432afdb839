// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Cuts the twins from the PTX, assembles the rest, and restores them:
//
//   PTX a a' b  ->  PTX a b  ->  ptxas  ->  cubin a b  ->  cubin a a' b
//
// Nothing is written or printed until all of that has worked, so on any doubt
// ptxas can still be given the untouched job.

#include "Binary/Assembler/StandIn.h"

#include "Binary/Assembler/PtxasLog.h"
#include "Binary/Folding/CubinCut.h"
#include "Binary/Folding/CubinTwins.h"
#include "Support/Files.h"
#include "Support/TrialRun.h"
#include "Toolkit/Ptxas.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace nvptx_passes {

// As if ptxas had assembled every entry. An error other than an AbortedRun says
// why it has to.
static Expected<Assembled> assembleOnce(StringRef Ptxas,
                                        const PtxasCommand &Args, StringRef PTX,
                                        size_t &Restored) {
  Expected<PTXModule> M = PTXModule::read(PTX);
  if (!M)
    return M.takeError();
  StringRef GPU = Args.GPU.empty() ? M->Target : Args.GPU;
  if (!PTXTarget::named(GPU).hasVerifiedCubins())
    return createStringError("the layout of " + GPU +
                             " cubins is not verified");
  if (M->HasDebugInfo)
    return createStringError("the PTX has line or debug info");
  ReducedPTX Reduced = cutTwins(*M);
  if (Reduced.Cut.empty())
    return createStringError("no entry has a twin");

  Expected<Assembled> Kept = runPtxas(Ptxas, Args.Flags, Reduced.Text);
  if (!Kept)
    return Kept;
  // A warning would have to be repeated for each twin, with that twin's lines.
  if (!onlyInforms(Kept->Log))
    return createStringError("ptxas has warnings");
  // Kernels that differ as PTX may yet have become the same code.
  Expected<std::string> Cubin =
      withTwinsFolded(restoreTwins(Kept->Cubin, Reduced.Cut));
  if (!Cubin)
    return Cubin.takeError();
  Restored = Reduced.Cut.size();
  return Assembled{std::move(*Cubin), completeLog(Kept->Log, Reduced.Cut)};
}

// To ptxas, "-" is a name like any other.
static StringRef outputOf(const PtxasCommand &Args) {
  return Args.Output == "-" ? "./-" : Args.Output;
}

static Expected<int> finishWith(Expected<std::string> Cubin,
                                const PtxasCommand &Args) {
  if (Error E =
          Cubin ? writeFileWhole(outputOf(Args), *Cubin) : Cubin.takeError())
    return E;
  return 0;
}

// What cannot be understood stays as it was written.
static Expected<int> foldOutput(const PtxasCommand &Args) {
  if (Args.OutputIndex && sys::fs::is_regular_file(outputOf(Args)))
    if (auto File = expectedToOptional(readFile(outputOf(Args))))
      if (auto Folded = expectedToOptional(
              foldTwins((*File)->getBuffer(), LayoutPolicy::VerifiedOnly));
          Folded && Folded->Bytes)
        return finishWith(std::move(*Folded->Bytes), Args);
  return 0;
}

static Expected<int> runUnchanged(StringRef Ptxas, const PtxasCommand &Args,
                                  PlainOutput Mode) {
  std::vector<std::string> Command(Args.Unchanged.begin(),
                                   Args.Unchanged.end());
  Command.insert(Command.begin(),
                 (Ptxas.contains('/') ? "" : "./") + Ptxas.str());
  // ptxas would open /dev/stdout anew, and so empty a file that is appended to.
  bool IsRelayed = Args.OutputIndex && descriptorNamedBy(Args.Output);
  if (!IsRelayed && Mode == PlainOutput::Keep)
    return becomeProcess(Command);

  Expected<ScratchFile> Relay = ScratchFile::create();
  if (!Relay)
    return Relay.takeError();
  if (IsRelayed) {
    std::string &Word = Command[1 + *Args.OutputIndex];
    assert(StringRef(Word).ends_with(Args.Output) &&
           "not the output's argument");
    Word = StringRef(Word).drop_back(Args.Output.size()).str() + Relay->path();
  }
  Expected<FinishedProcess> Run =
      runProcess(to_vector_of<StringRef>(Command), {&*Relay}, Streams::Shared);
  if (!Run)
    return Run.takeError();
  if (signalIn(Run->Status))
    return make_error<AbortedRun>(Ptxas, std::move(*Run));
  if (Run->Status != 0)
    return Run->Status;
  return IsRelayed ? finishWith(Relay->read(), Args) : foldOutput(Args);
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

Expected<int> standInForPtxas(StringRef Ptxas, const PtxasCommand &Args,
                              PlainOutput Mode,
                              function_ref<void(const Twine &)> Explain) {
  auto LeaveToPtxas = [&](const Twine &Why) {
    Explain("ptxas runs unchanged: " + Why);
    return runUnchanged(Ptxas, Args, Mode);
  };
  if (!Args.NotUnderstood.empty())
    return LeaveToPtxas(Args.NotUnderstood);
  if (Args.Input != "-" && !sys::fs::is_regular_file(Args.Input))
    return LeaveToPtxas("the input is not a regular file");
  auto PTX = readFile(Args.Input);
  if (!PTX)
    return LeaveToPtxas(toString(PTX.takeError()));

  size_t Restored = 0;
  Expected<Assembled> Result =
      assembleOnce(Ptxas, Args, (*PTX)->getBuffer(), Restored);
  if (Result.errorIsA<AbortedRun>())
    return Result.takeError();
  if (!Result) {
    std::string Why = toString(Result.takeError());
    if (Args.Input == "-")
      if (Error E = refillStandardInput((*PTX)->getBuffer()))
        return E;
    return LeaveToPtxas(Why);
  }
  errs() << Result->Log;
  Explain("restored " + Twine(Restored) + " kernels from their twins");
  return finishWith(std::move(Result->Cubin), Args);
}

} // namespace nvptx_passes
