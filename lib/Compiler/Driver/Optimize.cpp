// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The rewrites then run where they do under clang, and find as much.

#include "Compiler/Driver/Optimize.h"

#include "Compiler/Analysis/Memory/MemoryModel.h"
#include "Compiler/IR/ClassArguments.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/IR/LaunchHints.h"

using namespace llvm;

namespace nvptx_passes {

// nvcc gives it 16 bytes, whatever its declared type. Only CUDA's front end
// sets that flag.
static void alignDynamicShared(Module &M) {
  if (M.getModuleFlag("nvvm-reflect-ftz"))
    for (GlobalVariable &Array : M.globals())
      if (isDynamicShared(Array))
        Array.setAlignment(std::max(Array.getAlign().valueOrOne(), Align(16)));
}

void readFrontEndMarks(Module &M) {
  noteClassArguments(M);
  noteLaunchHints(M);
  alignDynamicShared(M);
}

std::optional<unsigned> takeOptimizerStep(Plan &P) {
  auto *First =
      P.Steps.empty() ? nullptr : std::get_if<LLVMStep>(P.Steps.data());
  for (unsigned Level : {1, 2, 3})
    if (First && First->Text == ("default<O" + Twine(Level) + ">").str()) {
      P.Steps.erase(P.Steps.begin());
      return Level;
    }
  return std::nullopt;
}

// Few front ends but clang say which calls may reach a barrier. LLVM takes the
// mark off a function that does not need it.
static void assumeConvergent(Module &M) {
  auto IsKnown = [](const Function *F) {
    return F && F->isDeclaration() &&
           (F->getIntrinsicID() ||
            (F->doesNotAccessMemory() && !F->isIntrinsic()));
  };
  for (Function &F : M) {
    if (!IsKnown(&F))
      F.setConvergent();
    for (CallBase *Call : collect<CallBase>(F))
      if (!IsKnown(Call->getCalledFunction()))
        Call->setConvergent();
  }
}

void optimizeModule(Module &M, Job &J, unsigned Level) {
  const OptimizationLevel Levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  Assembler Real = J.Ptxas;
  Real.addGivenFlags(J.Passes.Launch.PtxasFlags);
  Optimizer How{Levels[Level],
                {},
                Real.isWholeProgram() ? EarlyTuning::ForWholeProgram
                                      : EarlyTuning::On};
  // As clang sets them.
  How.Options.LoopUnrolling = How.Options.LoopInterleaving =
      How.Options.LoopVectorization = How.Options.SLPVectorization = Level >= 2;
  assumeConvergent(M);
  runOptimizer(beginOptimizing(M, J, How), How, M, *J.TM);
}

} // namespace nvptx_passes
