// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Neither pipeline makes a lookup table, which might hold shared addresses.

#include "Compiler/Rewrite/Tidy.h"

#include "Compiler/Analysis/Memory/AddressUses.h"
#include "Compiler/IR/FunctionUtils.h"
#include "Compiler/IR/InstructionUtils.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

namespace nvptx_passes {

static void run(FunctionPassManager Passes, Function &F,
                RewriteContext &Context) {
  Context.FAM.invalidate(F, PreservedAnalyses::none());
  Passes.run(F, Context.FAM);
  // The repairs have run, and a value may now be copied in one step.
  if (Context.Now == Place::BeforeCodeGen) {
    repairOverlappingCopies(F, Context);
    repairMoves(F, Context);
    Context.FAM.invalidate(F, PreservedAnalyses::none());
  }
}

void tidy(Function &F, RewriteContext &Context) {
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
  run(std::move(Passes), F, Context);
}

static bool copyWrittenParameters(Function &Kernel) {
  bool Changed = false;
  for (Argument &Param : Kernel.args()) {
    if (!Param.hasByValAttr() || Param.onlyReadsMemory())
      continue;
    AddressUses Uses = usesOfAddress(Param);
    if (Uses.Escapes || Uses.IsTested || Uses.Writes.empty() ||
        !all_of(Uses.Writes,
                [](Use *U) { return isa<StoreInst>(U->getUser()); }))
      continue;
    copyToStack(Param);
    Changed = true;
  }
  return Changed;
}

// SROA leaves a copy of those fields of a parameter that nothing reads.
static void dropUnreadCopies(Function &F) {
  for (MemCpyInst *Copy : collect<MemCpyInst>(F))
    if (auto *Variable = dyn_cast<AllocaInst>(Copy->getRawDest());
        Variable && Variable->hasOneUse() && !Copy->isVolatile()) {
      Copy->eraseFromParent();
      Variable->eraseFromParent();
    }
}

bool promoteAsBackEndDoes(Function &F, RewriteContext &Context) {
  if (F.hasOptNone())
    return false;
  bool Changed = Context.IsKernel && copyWrittenParameters(F);
  if (Changed)
    Context.FAM.invalidate(F, PreservedAnalyses::none());
  if (none_of(F.front(), IsaPred<AllocaInst>) ||
      SROAPass(SROAOptions::PreserveCFG).run(F, Context.FAM).areAllPreserved())
    return Changed;
  dropUnreadCopies(F);
  Context.FAM.invalidate(F, PreservedAnalyses::none());
  return true;
}

void removeDeadCode(Function &F, RewriteContext &Context) {
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(SCCPPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(ADCEPass());
  run(std::move(Passes), F, Context);
}

void simplifyAgain(Function &F, RewriteContext &Context) {
  run(PassBuilder().buildFunctionSimplificationPipeline(
          OptimizationLevel::O3, ThinOrFullLTOPhase::None),
      F, Context);
}

} // namespace nvptx_passes
