#include "nvptx-passes/Tune.h"

#include "Support/Compat.h"
#include "Target/DeviceModule.h"
#include "Tune/Rewrites.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace nvptx_passes {

unsigned provenSpaceOf(const Value *Pointer, bool InKernel) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/32);
  auto SpaceOf = [&](const Value *Object) -> unsigned {
    // The back end assumes the same of a CUDA kernel's parameters.
    if (auto *Param = dyn_cast<Argument>(Object);
        Param && InKernel && !Param->hasByValAttr() &&
        Param->getType()->getPointerAddressSpace() == GenericSpace &&
        compat::tripleOf(*Param->getParent()->getParent()).getOS() ==
            Triple::CUDA)
      return GlobalSpace;
    return Object->getType()->getPointerAddressSpace();
  };
  return !Objects.empty() && all_equal(map_range(Objects, SpaceOf))
             ? SpaceOf(Objects[0])
             : GenericSpace;
}

PreservedAnalyses TunePass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!isDeviceModule(M))
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SetVector<Function *> Kernels = kernelsOf(M);
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    Changed |= Options.Arrays && keepArraysInRegisters(F, FAM);
    Changed |= Options.Loops && overlapLoads(F, FAM);
    Changed |=
        Options.Counters && narrowLoopCounters(F, Kernels.contains(&F), FAM);
    Changed |=
        Options.Matrices && specializeMatrixAccesses(F, Kernels.contains(&F));
  }
  Changed |= Options.Atomics && narrowAtomicScopes(M);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

void TunePass::printPipeline(raw_ostream &OS,
                             function_ref<StringRef(StringRef)>) const {
  ListSeparator Separator(";");
  OS << TunePassName << '<';
  for (auto [Chosen, Name] : {std::pair(Options.Arrays, "arrays"),
                              {Options.Loops, "loops"},
                              {Options.Counters, "counters"},
                              {Options.Matrices, "matrices"},
                              {Options.Atomics, "atomics"}})
    if (Chosen)
      OS << Separator << Name;
  OS << '>';
}

} // namespace nvptx_passes
