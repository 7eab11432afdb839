// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A size_t loop counter takes two registers, and two instructions for each step
// and comparison, although its values often fit 32 bits.
//
//   %half = phi i64 [zext %n], [lshr %half, 1]   ->   phi i32 [%n], [lshr %half, 1]
//
// Counters that index global memory stay: there the 64-bit form is the address.
//
// Scalar evolution must prove that each narrowed value fits.

#include "Compiler/Analysis/Memory/AddressSpaces.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/FunctionUtils.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptx_passes {

using Web = SmallSetVector<Instruction *, 8>;

static bool fits(Value *V, ScalarEvolution &SE) {
  return V->getType()->isIntegerTy(64) &&
         SE.getUnsignedRange(SE.getSCEV(V)).getActiveBits() <= 32;
}

// Whether I gives the same value from the low halves of its operands.
static bool canNarrow(Instruction &I, ScalarEvolution &SE) {
  auto OperandsFit = [&] {
    return all_of(I.operands(), [&](Value *V) { return fits(V, SE); });
  };
  auto *Amount = I.isShift() ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  bool ShiftsLittle = Amount && Amount->getValue().ult(32);
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
    return fits(&I, SE);
  case Instruction::Shl:
    return ShiftsLittle && fits(&I, SE);
  case Instruction::LShr:
    return ShiftsLittle && OperandsFit();
  case Instruction::ICmp:
    return !cast<ICmpInst>(I).isSigned() && OperandsFit();
  default:
    return false;
  }
}

// The counter and what is computed from it alone; empty if it should stay wide.
static Web webOf(PHINode &Counter, ScalarEvolution &SE, bool InKernel) {
  constexpr size_t MaxVisited = 256;
  Web Narrow, Derived;
  Narrow.insert(&Counter);
  Derived.insert(&Counter);
  for (size_t Next = 0; Next != Derived.size(); ++Next)
    for (User *U : Derived[Next]->users()) {
      auto *I = cast<Instruction>(U);
      if (Derived.size() > MaxVisited ||
          (isa<GetElementPtrInst>(I) && I->getType()->isPointerTy() &&
           !is_contained({SharedSpace, ConstSpace},
                         provenSpaceOf(I, InKernel))))
        return {};
      if (Narrow.contains(Derived[Next]) && canNarrow(*I, SE))
        Narrow.insert(I);
      if (I->getType()->isIntegerTy(64))
        Derived.insert(I);
    }
  bool StepIsNarrow = any_of(Counter.incoming_values(), [&](Value *V) {
    return Narrow.contains(dyn_cast<Instruction>(V));
  });
  return StepIsNarrow ? Narrow : Web();
}

static void narrow(const Web &Instructions) {
  Type *Int32 = Type::getInt32Ty(Instructions[0]->getContext());
  DenseMap<Value *, Instruction *> Narrow;
  for (Instruction *Old : Instructions) {
    Instruction *New = Narrow[Old] = Old->clone();
    New->dropPoisonGeneratingFlags();
    if (!isa<ICmpInst>(New))
      New->mutateType(Int32);
    New->insertBefore(Old->getIterator());
  }
  for (Instruction *Old : Instructions)
    for (Use &Operand : Narrow[Old]->operands()) {
      if (Operand->getType() == Int32)
        continue;
      auto *Phi = dyn_cast<PHINode>(Operand.getUser());
      IRBuilder<> B(Phi ? Phi->getIncomingBlock(Operand)->getTerminator()
                        : Narrow[Old]);
      Value *Low = Narrow.contains(Operand) ? Narrow[Operand]
                                            : B.CreateTrunc(Operand, Int32);
      if (Phi)
        Phi->setIncomingValueForBlock(Phi->getIncomingBlock(Operand), Low);
      else
        Operand.set(Low);
    }

  SmallVector<WeakTrackingVH> Widened;
  for (Instruction *Old : Instructions) {
    IRBuilder<> B(Old->getParent(), *Narrow[Old]->getInsertionPointAfterDef());
    replaceAndErase(
        *Old, Widened.emplace_back(B.CreateZExt(Narrow[Old], Old->getType())));
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Widened);
}

// Scalar evolution sees `i % 3` as `i - 3 * (i / 3)`, and the back end would
// compute its extension from several 64-bit counters. It does not look through
// a freeze.
static bool hideRemainders(Loop &L) {
  bool Changed = false;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      auto *Remainder =
          isa<ZExtInst>(I) ? dyn_cast<Instruction>(I.getOperand(0)) : nullptr;
      if (Remainder && Remainder->getOpcode() == Instruction::URem &&
          L.contains(Remainder) && isa<Constant>(Remainder->getOperand(1))) {
        I.setOperand(0, IRBuilder<>(&I).CreateFreeze(Remainder));
        Changed = true;
      }
    }
  return Changed;
}

bool narrowLoopCounters(Function &F, RewriteContext &Context) {
  FunctionAnalysisManager &FAM = Context.FAM;
  SmallVector<WeakVH> Counters;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (PHINode &Phi : L->getHeader()->phis())
      if (Phi.getType()->isIntegerTy(64))
        Counters.emplace_back(&Phi);

  bool Changed = false;
  for (Value *Counter : Counters) {
    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    Web Instructions =
        Counter && fits(Counter, SE)
            ? webOf(*cast<PHINode>(Counter), SE, Context.IsKernel)
            : Web();
    if (Instructions.empty())
      continue;
    remark(
        TunePassName, "NarrowCounter", *Instructions.back(),
        {"a 64-bit loop counter in ", named("Function", F), " fits 32 bits"});
    narrow(Instructions);
    Changed = true;
  }
  for (Loop *L : FAM.getResult<LoopAnalysis>(F))
    Changed |= hideRemainders(*L);
  return Changed;
}

} // namespace nvptx_passes
