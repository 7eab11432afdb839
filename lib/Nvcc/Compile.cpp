// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvcc's own steps, with clang in place of its three compilers:
//
//   nvcc:  cpp, cicc -> ptxas -> fatbinary -> cpp, cudafe++, gcc
//   here:  clang     -> ptxas -> fatbinary -> clang

#include "Nvcc/Compile.h"

#include "Nvcc/Externals.h"
#include "Nvcc/FinalReport.h"
#include "Nvcc/LargestBlocks.h"
#include "Nvcc/Run.h"
#include "Nvcc/UniqueSymbols.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>

using namespace llvm;

namespace nvptx_passes {

namespace {

class Compilation {
public:
  Compilation(const FileCompiler &How, StringRef Source, const NvccSteps &Steps,
              const ClangCommands &Clang)
      : How(How), Source(Source), Steps(Steps), Clang(Clang) {}

  Expected<CompiledFile> run() const;

private:
  Error runOne(const Words &Command, std::string &Messages) const;
  Error runClang(Words Command, const std::string &Output,
                 CompiledFile &Result) const;
  Error assemble(const DeviceStep &Device, std::string &Messages) const;
  Expected<std::string> ptxOfNvcc(const DeviceStep &Device) const;
  Expected<bool> tryDevice(const DeviceStep &Device, const Words &Command,
                           bool MayCap, std::string &OfNvcc,
                           CompiledFile &Result) const;
  Error compileDevice(size_t Index, CompiledFile &Result) const;
  Error compileDevices(CompiledFile &Result) const;

  const FileCompiler &How;
  StringRef Source;
  const NvccSteps &Steps;
  const ClangCommands &Clang;
  mutable std::atomic<bool> UsesTextures = false;
};

} // namespace

Error Compilation::runOne(const Words &Command, std::string &Messages) const {
  How.Announce(Command);
  Expected<std::string> Printed = runStep(Command);
  if (Printed)
    Messages += *Printed;
  return Printed.takeError();
}

Error Compilation::runClang(Words Command, const std::string &Output,
                            CompiledFile &Result) const {
  if (const NvccArgument *Wanted = How.Command.dependencies())
    append_values(Command, ("-" + Wanted->Option->ShortName).str(), "-MT", "x",
                  "-MF", Result.Dependencies.emplace_back(Output + ".d"));
  // clang's header for textures takes a third of a small file's time. Without
  // it, any fetch is an error that names the function which it defines.
  if (!UsesTextures) {
    Words Lean = Command;
    Lean.emplace_back("-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__");
    Error Failure = runOne(Lean, Result.Messages);
    if (!Failure ||
        !StringRef(toStringWithoutConsuming(Failure)).contains("__nv_tex_surf"))
      return Failure;
    consumeError(std::move(Failure));
    UsesTextures = true;
  }
  return runOne(Command, Result.Messages);
}

Error Compilation::assemble(const DeviceStep &Device,
                            std::string &Messages) const {
  for (const PtxasStep &Step : Device.Assemblies) {
    Words Command{Steps.Ptxas};
    if (!Step.GPU.empty())
      Command = {How.Setup.PtxasOnce, "--real-ptxas=" + Steps.Ptxas};
    append_range(Command, Step.Arguments);
    if (Error E = runOne(Command, Messages))
      return E;
  }
  return Error::success();
}

Expected<std::string> Compilation::ptxOfNvcc(const DeviceStep &Device) const {
  std::string Output = Device.PTX + ".nvcc", Ignored;
  Words Command = nvccWithoutVariables(How.Nvcc);
  for (const NvccArgument &Argument : How.Command.Arguments)
    if (!Argument.isInput() &&
        !(Argument.Option && Argument.Option->Handling == NvccOption::Own) &&
        !Argument.isOneOf({"gpu-architecture", "gpu-code", "generate-code",
                           "relocatable-device-code"}))
      append_range(Command, Argument.Spelling);
  append_values(Command, "-ptx", "-arch=compute_" + Device.GPU.substr(3),
                Steps.isRelocatable() ? "-rdc=true" : "-rdc=false", "-x", "cu",
                Source.str(), "-o", Output);
  if (Error E = runOne(Command, Ignored))
    return E;
  auto File = readFile(Output);
  if (!File)
    return File.takeError();
  return (*File)->getBuffer().str();
}

// Without MayCap, it gives false if some block would be smaller than nvcc's.
Expected<bool> Compilation::tryDevice(const DeviceStep &Device,
                                      const Words &Command, bool MayCap,
                                      std::string &OfNvcc,
                                      CompiledFile &Result) const {
  Result = {};
  if (Error E = runClang(Command, Device.PTX, Result))
    return E;
  std::string OfPtxas;
  if (Error E = assemble(Device, OfPtxas))
    return E;
  auto File = readFile(Device.PTX);
  if (!File)
    return File.takeError();
  Expected<PTXModule> PTX = PTXModule::read((*File)->getBuffer());
  if (Error E = PTX ? checkExternals(*PTX) : PTX.takeError())
    return E;
  for (const PTXItem &Item : PTX->Items)
    if (Item.Kind == PTXItem::Entry || isVariable(&Item))
      Result.DeviceSymbols += Item.Name.str() + '\n';
  Expected<std::string> Capped = withLargestBlocks(
      *PTX, Device, {Steps.Ptxas, Clang.Job.PtxasFlags, /*FlagsAreKnown=*/true},
      [&]() -> Expected<std::string> {
        if (OfNvcc.empty())
          if (Error E = ptxOfNvcc(Device).moveInto(OfNvcc))
            return E;
        return OfNvcc;
      });
  if (Capped && Capped->empty()) {
    Result.Messages += OfPtxas;
    return true;
  }
  if (!MayCap && !OfNvcc.empty()) {
    consumeError(Capped.takeError());
    return false;
  }
  if (Error E =
          Capped ? writeFileWhole(Device.PTX, *Capped) : Capped.takeError())
    return E;
  if (Error E = assemble(Device, Result.Messages))
    return E;
  return true;
}

// The plugin's check of blocks takes runs of ptxas, and compares with stock
// clang. It is needed only where the finished code loses to nvcc's.
Error Compilation::compileDevice(size_t Index, CompiledFile &Result) const {
  const DeviceStep &Device = Steps.Devices[Index];
  Words Unchecked = Clang.Devices[Index];
  for (std::string &Word : Unchecked)
    if (Word == "-ptx-passes=" + How.Setup.Pipeline &&
        !How.Setup.Pipeline.empty())
      Word += ",ptx-launch<max-block=256>";
  std::string OfNvcc;
  Expected<bool> Fits =
      tryDevice(Device, Unchecked, /*MayCap=*/false, OfNvcc, Result);
  if (Fits && !*Fits)
    Fits = tryDevice(Device, Clang.Devices[Index], /*MayCap=*/true, OfNvcc,
                     Result);
  return Fits.takeError();
}

// The result does not depend on which thread ends first.
Error Compilation::compileDevices(CompiledFile &Result) const {
  unsigned Threads = 1;
  to_integer(How.Command.valueOf("threads"), Threads);
  std::vector<CompiledFile> Parts(Steps.Devices.size());
  std::vector<std::optional<Error>> Outcomes(Parts.size());
  std::atomic<size_t> FirstFailure = Parts.size();
  DefaultThreadPool Pool(hardware_concurrency(Threads));
  for (size_t Index = 0; Index != Parts.size(); ++Index)
    Pool.async([&, Index] {
      if (Index < FirstFailure &&
          Outcomes[Index].emplace(compileDevice(Index, Parts[Index])))
        FirstFailure = Index;
    });
  Pool.wait();

  Error First = Error::success();
  for (auto [Part, Outcome] : zip_equal(Parts, Outcomes)) {
    if (Outcome && !First)
      First = std::move(*Outcome);
    else if (Outcome)
      consumeError(std::move(*Outcome));
    append_range(Result.Dependencies, Part.Dependencies);
    Result.Messages += Part.Messages;
    Result.DeviceSymbols += Part.DeviceSymbols;
  }
  return First;
}

Expected<CompiledFile> Compilation::run() const {
  CompiledFile Result{Steps.Output, {}, {}, {}};
  // Otherwise nvcc warns again when it links.
  if (How.Command.lastPhase())
    Result.Messages = Steps.Messages;
  Clang.Job.publish();
  if (Error E = compileDevices(Result))
    return E;
  if (!Steps.Fatbinary.empty())
    if (Error E = runOne(Steps.Fatbinary, Result.Messages))
      return E;
  if (Clang.Host.empty())
    return Result;
  if (Error E =
          writeFileWhole(Clang.Job.DeviceSymbolsFile, Result.DeviceSymbols))
    return E;
  if (Error E = runClang(Clang.Host, Steps.Output, Result))
    return E;
  if (Clang.HasUniqueSymbols)
    if (Error E = makeVariablesUnique(Steps.Output))
      return E;
  return Result;
}

Expected<CompiledFile> FileCompiler::compile(StringRef Source,
                                             StringRef Folder) const {
  Expected<NvccSteps> Steps = NvccSteps::ask(Nvcc, Command, Source, Folder);
  if (!Steps)
    return Steps.takeError();
  // The plugin may run twice, and its code may get a cap or be dropped.
  std::string Drafts = (Folder + "/report").str();
  ClangSetup Own = Setup;
  if (Own.Reports)
    Own.Pipeline += (Own.Pipeline.empty() ? "" : ",") +
                    ("ptx-report<folder=" + Drafts + ">");
  Expected<ClangCommands> Clang =
      ClangCommands::translate(Own, Command, *Steps, Source);
  if (!Clang)
    return Clang.takeError();
  Expected<CompiledFile> Result =
      Compilation({Own, Nvcc, Command, Announce}, Source, *Steps, *Clang).run();
  if (Result && Own.Reports)
    if (Error E = finalReport(Drafts, *Steps, Clang->Job.PtxasFlags)
                      .moveInto(Result->Report))
      return E;
  return Result;
}

} // namespace nvptx_passes
