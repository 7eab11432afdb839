// Unrolling is exact, but it shows the back end and ptxas more. They
// reassociate where fast-math lets them, and they evaluate an approximate
// instruction on constants more precisely than the GPU does.

#include "Tune/Rounding.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptx_passes {

static bool isApproximateDivision(const Value *V) {
  auto *Operation = dyn_cast<BinaryOperator>(V);
  return Operation && Operation->getOpcode() == Instruction::FDiv &&
         Operation->hasApproxFunc();
}

static bool mayBeApproximateCall(const Value *V) {
  static constexpr Intrinsic::ID Exact[] = {
      Intrinsic::fma,    Intrinsic::fmuladd, Intrinsic::fabs,
      Intrinsic::minnum, Intrinsic::maxnum,  Intrinsic::copysign};
  auto *Call = dyn_cast<CallBase>(V);
  return Call && Call->getType()->isFPOrFPVectorTy() &&
         !is_contained(Exact, Call->getIntrinsicID());
}

static bool readsPromotableMemory(const Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load &&
         isa<AllocaInst>(getUnderlyingObject(Load->getPointerOperand()));
}

bool allowsReassociation(Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isa<FPMathOperator>(I) &&
           (I.hasAllowReassoc() || I.hasAllowReciprocal());
  });
}

bool unrollingMayChangeRounding(Function &F, ArrayRef<Loop *> Loops) {
  if (allowsReassociation(F))
    return true;
  bool FlushesDenormals =
      F.getDenormalMode(APFloat::IEEEsingle()) != DenormalMode::getIEEE();
  SetVector<const Value *> MayBeConstant;
  for (Instruction &I : instructions(F)) {
    if (isa<FPMathOperator>(I) && (FlushesDenormals || I.hasNoSignedZeros()))
      return true;
    if (readsPromotableMemory(I))
      MayBeConstant.insert(&I);
  }
  for (Loop *L : Loops)
    for (PHINode &Phi : L->getHeader()->phis())
      MayBeConstant.insert(&Phi);

  auto IsKnown = [&](const Value *V) {
    auto *Variable = dyn_cast<GlobalVariable>(getUnderlyingObject(V));
    return MayBeConstant.contains(V) || isa<InlineAsm>(V) ||
           (isa<Constant>(V) && (!Variable || Variable->isConstant()));
  };
  for (size_t Next = 0; Next != MayBeConstant.size(); ++Next)
    for (const User *U : MayBeConstant[Next]->users()) {
      bool AllKnown = all_of(U->operands(), IsKnown);
      if (isApproximateDivision(U) || (AllKnown && mayBeApproximateCall(U)))
        return true;
      // A known condition picks one operand of a select.
      auto *Select = dyn_cast<SelectInst>(U);
      if (AllKnown || (Select && IsKnown(Select->getCondition()) &&
                       (IsKnown(Select->getTrueValue()) ||
                        IsKnown(Select->getFalseValue()))))
        MayBeConstant.insert(U);
    }
  return false;
}

} // namespace nvptx_passes
