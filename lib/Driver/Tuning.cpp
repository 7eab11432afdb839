// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every entry is checked, whether or not this module has its kernel.

#include "Driver/Tuning.h"

#include "Analysis/Fingerprint.h"
#include "IR/DeviceModule.h"
#include "IR/Diagnostics.h"
#include "IR/TextRecords.h"
#include "Profile/KernelName.h"
#include "Profile/TrialFolder.h"
#include "Profile/TuningFile.h"
#include "Transforms/ChangeLog.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

StringMap<std::string> hashesOfKernels(Module &M) {
  constexpr StringLiteral RecordName = "nvptx-passes.hashes";
  if (!M.getNamedMetadata(RecordName)) {
    Fingerprints Hashes;
    for (Function *Kernel : kernelsOf(M))
      addTextRecord(M, RecordName, {Kernel->getName(), Hashes.of(*Kernel)});
  }
  StringMap<std::string> Result;
  for (auto [Name, Hash] : textRecords<2>(M, RecordName))
    Result[Name] = Hash;
  return Result;
}

static Expected<Plan> apply(Plan P, Module &M, const TargetMachine &TM,
                            bool Warn) {
  std::optional<TrialFolder> Trial = TrialFolder::ofThisProcess();
  std::string Path = Trial ? Trial->tuningFile() : P.Tuning.File;
  if (Path.empty())
    return P;
  Expected<TuningFile> File = TuningFile::read(Path);
  if (!File)
    return File.takeError();
  if (Trial)
    startChangeLog(M);

  // Some symbols change with clang's command line, and their names do not.
  StringMap<StringMap<KernelChoice>> ByNameAndHash;
  for (auto [Index, Entry] : enumerate(File->Kernels)) {
    Expected<KernelChoice> Choice =
        KernelChoice::parse(join(Entry.Choice, ";"));
    if (!Choice)
      return createFileError(
          Path, createStringError("at tuning.kernels[" + Twine(Index) +
                                  "].choice: " + toString(Choice.takeError())));
    Choice->OwnCallees = true;
    if (Entry.Architecture == TM.getTargetCPU())
      ByNameAndHash[kernelName(Entry.Symbol)].try_emplace(Entry.Hash, *Choice);
  }

  StringMap<std::string> Hashes = hashesOfKernels(M);
  for (Function *Kernel : kernelsOf(M)) {
    auto ByHash = ByNameAndHash.find(kernelName(Kernel->getName()));
    if (ByHash == ByNameAndHash.end() || P.Kernels.count(Kernel->getName()))
      continue;
    if (auto Own = ByHash->second.find(Hashes[Kernel->getName()]);
        Own != ByHash->second.end())
      P.Kernels.emplace(Kernel->getName(), Own->second);
    else if (Warn)
      reportWarning(*Kernel,
                    quotedName(*Kernel) +
                        " has changed since it was tuned in '" + Path +
                        "', and gets the default; run kernel-tune again");
  }
  return P;
}

Expected<Plan> withTuning(Plan P, Module &M, const TargetMachine &TM) {
  return apply(std::move(P), M, TM, /*Warn=*/true);
}

Plan withEarlyTuning(Plan P, Module &M, const TargetMachine &TM) {
  return expectedToOptional(apply(P, M, TM, /*Warn=*/false))
      .value_or(std::move(P));
}

} // namespace nvptx_passes
