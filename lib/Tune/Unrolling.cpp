#include "Tune/Unrolling.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral DoneMark = "nvptx-passes.unrolled";

// LLVM marks a loop that it has partly unrolled just as `#pragma unroll 1`
// does. What tells them apart is that the former has several copies of one load
// or store, a fixed distance apart, that together cover one step.
bool userForbadeUnrolling(Loop &L, ScalarEvolution &SE) {
  if (hasUnrollTransformation(&L) != TM_SuppressedByUser)
    return false;
  SmallVector<const SCEVAddRecExpr *> Addresses;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        if (auto *Walk = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Pointer));
            Walk && Walk->getLoop() == &L && Addresses.size() < 64)
          Addresses.push_back(Walk);
  for (const SCEVAddRecExpr *First : Addresses)
    for (const SCEVAddRecExpr *Second : Addresses) {
      auto *Step = dyn_cast<SCEVConstant>(First->getStepRecurrence(SE));
      if (!Step || SE.getPointerBase(First) != SE.getPointerBase(Second))
        continue;
      if (std::optional<APInt> Gap =
              SE.computeConstantDifference(Second, First);
          Gap && *Gap + *Gap == Step->getAPInt())
        return false;
    }
  return true;
}

void requestUnrolling(Loop &L, unsigned Factor) {
  LLVMContext &Ctx = L.getHeader()->getContext();
  SmallVector<Metadata *> Request{MDString::get(
      Ctx, Factor ? "llvm.loop.unroll.count" : "llvm.loop.unroll.full")};
  if (Factor)
    Request.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Ctx), Factor)));
  L.setLoopID(makePostTransformationMetadata(
      Ctx, L.getLoopID(), {"llvm.loop.unroll."},
      {MDNode::get(Ctx, Request),
       MDNode::get(Ctx, MDString::get(Ctx, DoneMark))}));
}

bool wasUnrolledHere(const Loop &L) {
  return findOptionMDForLoop(&L, DoneMark) != nullptr;
}

} // namespace nvptx_passes
