// Each lane keeps the mask that the reconvergence stack of an old GPU kept:
//
//   at a split:    waiting[join] |= mask;  mask = the lanes that go my way
//   at its join:   mask |= waiting[join];  waiting[join] = 0
//
// A `.sync` instruction with that mask then brings just those lanes together.

#include "Warp/MemberMasks.h"

#include "Warp/WarpCall.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptx_passes {

static Value *lanesGoingMyWay(IRBuilderBase &B, Instruction &Terminator,
                              Value *Mask) {
  MapVector<BasicBlock *, Value *> Ways;
  if (auto *Branch = dyn_cast<BranchInst>(&Terminator)) {
    if (Branch->getSuccessor(0) != Branch->getSuccessor(1))
      Ways[Branch->getSuccessor(0)] = Branch->getCondition();
  } else if (auto *Switch = dyn_cast<SwitchInst>(&Terminator)) {
    for (auto Case : Switch->cases()) {
      if (Case.getCaseSuccessor() == Switch->getDefaultDest())
        continue;
      Value *Taken =
          B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue());
      Value *&Way = Ways[Case.getCaseSuccessor()];
      Way = Way ? B.CreateOr(Way, Taken) : Taken;
    }
  }
  Value *Mine = Mask;
  for (Value *Taken : make_second_range(Ways)) {
    Value *Takers = createVote(B, "ballot", Mask, Taken);
    Mine =
        B.CreateSelect(Taken, Takers, B.CreateAnd(Mine, B.CreateNot(Takers)));
  }
  return Mine;
}

static void tidy(SmallVectorImpl<WeakTrackingVH> &Created,
                 const DataLayout &DL) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Value *V : Created)
      if (auto *I = dyn_cast_or_null<Instruction>(V); I && !I->use_empty())
        if (Value *Simpler = simplifyInstruction(I, DL);
            Simpler && Simpler != I) {
          I->replaceAllUsesWith(Simpler);
          I->eraseFromParent();
          Changed = true;
        }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Created);
}

DenseMap<BasicBlock *, Value *> computeMemberMasks(Function &F,
                                                   Value *EntryMask,
                                                   const MaskPlan &Plan,
                                                   const BlockSet &WarpBlocks) {
  SmallVector<WeakTrackingVH> Created;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      F.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) {
        if (isa<BinaryOperator, SelectInst>(I))
          Created.emplace_back(I);
      }));
  SmallVector<AllocaInst *> Slots;
  auto CreateSlot = [&](const char *Name) {
    B.SetInsertPoint(F.front().begin());
    Slots.push_back(B.CreateAlloca(B.getInt32Ty(), nullptr, Name));
    B.CreateStore(B.getInt32(0), Slots.back());
    return Slots.back();
  };
  auto Load = [&](AllocaInst *Slot) {
    return B.CreateLoad(B.getInt32Ty(), Slot);
  };

  AllocaInst *Current = CreateSlot("members");
  DenseMap<BasicBlock *, AllocaInst *> Waiting;
  for (BasicBlock *Join : make_second_range(Plan.Splits))
    if (Join && !Waiting.contains(Join))
      Waiting[Join] = CreateSlot("waiting");

  // Each holds its block's mask as a user, through promotion and tidying.
  DenseMap<BasicBlock *, Instruction *> Holders;
  for (BasicBlock &BB : F) {
    if (BB.isEntryBlock())
      B.SetInsertPoint(BB.getTerminator());
    else
      B.SetInsertPoint(BB.getFirstInsertionPt());
    bool Parted = Plan.Parted.contains(&BB);
    Value *Mask = Parted ? Load(Current) : EntryMask;
    if (AllocaInst *Slot = Waiting.lookup(&BB)) {
      if (Parted)
        Mask = B.CreateOr(Mask, Load(Slot));
      B.CreateStore(B.getInt32(0), Slot);
    }
    if (WarpBlocks.contains(&BB))
      Holders[&BB] = B.Insert(new FreezeInst(Mask));

    B.SetInsertPoint(BB.getTerminator());
    if (auto *Split = Plan.Splits.find(&BB); Split != Plan.Splits.end()) {
      if (AllocaInst *Slot = Waiting.lookup(Split->second))
        B.CreateStore(B.CreateOr(Load(Slot), Mask), Slot);
      Mask = lanesGoingMyWay(B, *BB.getTerminator(), Mask);
    }
    B.CreateStore(Mask, Current);
  }

  DominatorTree Dominators(F);
  PromoteMemToReg(Slots, Dominators);
  tidy(Created, F.getDataLayout());

  DenseMap<BasicBlock *, Value *> Masks;
  for (auto [BB, Holder] : Holders) {
    Masks[BB] = Holder->getOperand(0);
    Holder->eraseFromParent();
  }
  return Masks;
}

} // namespace nvptx_passes
