// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A short pipeline that makes no lookup table and merges no branches' tails.

#include "Transforms/Tidy.h"

#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

namespace nvptx_passes {

void tidy(Function &F, RewriteContext &Context) {
  Context.FAM.invalidate(F, PreservedAnalyses::none());
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
  Passes.run(F, Context.FAM);
  // The repairs have run, and a value may now be copied in one step.
  if (Context.Now == Place::BeforeCodeGen) {
    repairOverlappingCopies(F, Context);
    repairMoves(F, Context);
    Context.FAM.invalidate(F, PreservedAnalyses::none());
  }
}

} // namespace nvptx_passes
