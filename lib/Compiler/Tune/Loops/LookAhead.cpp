// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM unrolls a loop only if it can count its rounds. Counting is not needed:
// the counter can be run ahead, in the very arithmetic of the loop.
//
//   do B(i); while ((i += s) < n);
//
//   while (i + s < n && i + 2s < n && i + 3s < n) {
//     B(i); B(i + s); B(i + 2s); B(i + 3s);
//     if (!((i += 4s) < n)) goto done;
//   }
//   do B(i); while ((i += s) < n);
//
// A group of copies runs only if the loop's own test would have let each of
// them run. A tiny loop is counted after all, once it is known to be long
// enough, so that ptxas can unroll it further.

#include "Compiler/Tune/Loops/LookAhead.h"

#include "Compiler/Analysis/Growth/Costs.h"
#include "Compiler/IR/Compat.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace PatternMatch;

namespace nvptx_passes {

static constexpr unsigned MaxCountedCost = 10;

using Values = Recurrence::Round;

// Whether the round that starts from Now, and Factor - 2 more, all go on.
static Value *lookAhead(const Recurrence &Count, Values Now, unsigned Factor,
                        IRBuilder<> &B) {
  Value *All = Count.run(Now, B);
  for (unsigned Round = 2; Round != Factor; ++Round) {
    Now = Count.next(Now);
    All = B.CreateLogicalAnd(All, Count.run(Now, B));
  }
  return B.CreateFreeze(All);
}

namespace {
/// Copies of the body of a loop, one after the other.
struct Rounds {
  /// Has a phi for each of the loop's, and leads to the first copy.
  BasicBlock *Top;
  /// The last copy of the latch. It leaves, or goes to the loop's own header.
  BasicBlock *Bottom;
  Values First, Carried;
};
} // namespace

static Rounds copyRounds(Loop &L, unsigned Factor) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  Function *F = Header->getParent();
  Rounds Made{BasicBlock::Create(F->getContext(), "", F, Header), nullptr,
              Values(), Values()};
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(L.getBlocks(), Scopes);
  IRBuilder<> B(Made.Top);
  for (PHINode &Phi : Header->phis())
    Made.Carried[&Phi] = Made.First[&Phi] = B.CreatePHI(Phi.getType(), 2);

  for (unsigned Round = 1; Round <= Factor; ++Round) {
    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *BB : L.blocks()) {
      Map[BB] = Copies.emplace_back(CloneBasicBlock(BB, Map, "", F));
      Copies.back()->moveBefore(Header);
    }
    for (PHINode &Phi : Header->phis()) {
      auto *Copy = cast<PHINode>(Map[&Phi]);
      Map[&Phi] = Made.Carried[&Phi];
      Copy->eraseFromParent();
    }
    remapInstructionsInBlocks(Copies, Map);
    cloneAndAdaptNoAliasScopes(Scopes, Copies, F->getContext(), "round");
    auto AtLatch = [&](PHINode &Phi) -> Value * {
      Value *V = Phi.getIncomingValueForBlock(Latch);
      return Map.count(V) ? &*Map[V] : V;
    };
    for (PHINode &Phi : Header->phis())
      Made.Carried[&Phi] = AtLatch(Phi);

    B.CreateBr(cast<BasicBlock>(Map[Header]));
    Made.Bottom = cast<BasicBlock>(Map[Latch]);
    Instruction *Back = Made.Bottom->getTerminator();
    if (Round != Factor) {
      Back->eraseFromParent();
      B.SetInsertPoint(Made.Bottom);
      continue;
    }
    Back->replaceSuccessorWith(cast<BasicBlock>(Map[Header]), Header);
    Back->setMetadata(LLVMContext::MD_loop, nullptr);
    for (PHINode &Phi : L.getExitBlock()->phis())
      Phi.addIncoming(AtLatch(Phi), Made.Bottom);
  }
  return Made;
}

// Makes the branch that ends From depend on a look ahead from Now.
static void branchAhead(BasicBlock &From, BasicBlock *Unrolled, Loop &L,
                        const Recurrence &Count, const Values &Now,
                        unsigned Factor) {
  Instruction *Old = From.getTerminator();
  IRBuilder<> B(Old);
  B.CreateCondBr(lookAhead(Count, Now, Factor, B), Unrolled, L.getHeader());
  Old->eraseFromParent();
}

// The first look ahead is outside the loop of groups, so that a thread with few
// rounds skips what LLVM hoists from there. That loop has one exit, where the
// lanes of a warp meet again before their last rounds.
static void unrollAhead(Loop &L, const Recurrence &Count, unsigned Factor) {
  BasicBlock *Header = L.getHeader(), *Before = L.getLoopPreheader();
  Rounds Made = copyRounds(L, Factor);
  auto *Back = cast<compat::ConditionalBranch>(Made.Bottom->getTerminator());
  BasicBlock *After = Made.Bottom->splitBasicBlock(Back);
  Instruction *Old = Made.Bottom->getTerminator();
  IRBuilder<> B(Old);
  Value *GoesOn = Back->getSuccessor(0) == Header
                      ? Back->getCondition()
                      : B.CreateNot(Back->getCondition());
  B.CreateCondBr(B.CreateAnd(GoesOn, lookAhead(Count, Made.Carried, Factor, B)),
                 Made.Top, After);
  Old->eraseFromParent();

  Values Start;
  for (PHINode &Phi : Header->phis()) {
    auto *First = cast<PHINode>(Made.First[&Phi]);
    First->addIncoming(Start[&Phi] = Phi.getIncomingValueForBlock(Before),
                       Before);
    First->addIncoming(Made.Carried[&Phi], Made.Bottom);
    Phi.addIncoming(Made.Carried[&Phi], After);
  }
  branchAhead(*Before, Made.Top, L, Count, Start, Factor);
}

namespace {
/// The loop goes on while (Counter += Step) < End.
struct Ascent {
  PHINode *Counter;
  Value *Step, *End;
  ICmpInst::Predicate Less;
};
} // namespace

static std::optional<Ascent> ascentOf(Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !L.isLoopInvariant(Test->getOperand(1)) ||
      Test->getOperand(0)->getType()->getScalarSizeInBits() < 32)
    return std::nullopt;
  BasicBlock *Latch = L.getLoopLatch();
  ICmpInst::Predicate Less =
      Latch->getTerminator()->getSuccessor(0) == L.getHeader()
          ? Test->getPredicate()
          : Test->getInversePredicate();
  Value *Step = nullptr;
  for (PHINode &Phi : L.getHeader()->phis())
    if (ICmpInst::isLT(Less) &&
        Phi.getIncomingValueForBlock(Latch) == Test->getOperand(0) &&
        match(Test->getOperand(0), m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
        L.isLoopInvariant(Step))
      return Ascent{&Phi, Step, Test->getOperand(1), Less};
  return std::nullopt;
}

// How many times Factor rounds are sure to run. The counter cannot wrap before
// it passes the end, and what it does then is the business of the loop's test.
static Value *countGroups(const Ascent &Up, Value *Start, unsigned Factor,
                          IRBuilder<> &B) {
  Constant *Zero = ConstantInt::get(Start->getType(), 0),
           *One = ConstantInt::get(Start->getType(), 1);
  Value *Step = B.CreateFreeze(Up.Step), *End = B.CreateFreeze(Up.End);
  Start = B.CreateFreeze(Start);
  Value *Rises = B.CreateICmp(Up.Less, Zero, Step);
  Value *Distance = B.CreateSub(B.CreateSub(End, Start), One);
  Value *Rounds = B.CreateAdd(
      B.CreateUDiv(Distance, B.CreateSelect(Rises, Step, One)), One);
  Value *IsValid = B.CreateAnd(Rises, B.CreateICmp(Up.Less, Start, End));
  return B.CreateSelect(IsValid, B.CreateLShr(Rounds, Log2_32(Factor)), Zero);
}

// Only a thread with enough rounds gets to the division.
static void unrollCounted(Loop &L, const Recurrence &Count, const Ascent &Up,
                          unsigned Factor, MDNode *GroupsID) {
  BasicBlock *Header = L.getHeader(), *Before = L.getLoopPreheader();
  Rounds Made = copyRounds(L, Factor);
  Instruction *Back = Made.Bottom->getTerminator();
  IRBuilder<> B(BasicBlock::Create(Header->getContext(), "",
                                   Header->getParent(), Made.Top));
  BasicBlock *Enter = B.GetInsertBlock();
  Value *Groups =
      countGroups(Up, Up.Counter->getIncomingValueForBlock(Before), Factor, B);
  Type *Ty = Groups->getType();
  B.CreateCondBr(B.CreateIsNotNull(Groups), Made.Top, Header);

  auto *Left = PHINode::Create(Ty, 2, "", Made.Top->begin());
  BasicBlock *After = Made.Bottom->splitBasicBlock(Back);
  Instruction *Old = Made.Bottom->getTerminator();
  B.SetInsertPoint(Old);
  Value *Fewer = B.CreateSub(Left, ConstantInt::get(Ty, 1));
  B.CreateCondBr(B.CreateIsNotNull(Fewer), Made.Top, After)
      ->setMetadata(LLVMContext::MD_loop, GroupsID);
  Old->eraseFromParent();
  Left->addIncoming(Groups, Enter);
  Left->addIncoming(Fewer, Made.Bottom);

  // Nothing in the loop need keep the counter, and its register is dear.
  B.SetInsertPoint(Back);
  Value *Reached =
      B.CreateAdd(Up.Counter->getIncomingValueForBlock(Before),
                  B.CreateMul(B.CreateShl(Groups, Log2_32(Factor)), Up.Step));
  Value *GoesOn = B.CreateICmp(Up.Less, Reached, Up.End);
  cast<compat::ConditionalBranch>(Back)->setCondition(
      Back->getSuccessor(0) == Header ? GoesOn : B.CreateNot(GoesOn));

  Values Start;
  for (PHINode &Phi : Header->phis()) {
    auto *First = cast<PHINode>(Made.First[&Phi]);
    First->addIncoming(Start[&Phi] = Phi.getIncomingValueForBlock(Before),
                       Enter);
    First->addIncoming(Made.Carried[&Phi], Made.Bottom);
    Phi.addIncoming(Start[&Phi], Enter);
    Phi.addIncoming(&Phi == Up.Counter ? Reached : Made.Carried[&Phi], After);
  }
  branchAhead(*Before, Enter, L, Count, Start, Factor);
}

void unrollByLookingAhead(Loop &L, const Recurrence &Count, unsigned Factor,
                          MDNode *GroupsID) {
  assert(Factor > 1 && isPowerOf2_32(Factor) && "rounds are counted by shifts");
  assert(L.isLoopSimplifyForm() && "the copies join the loop's own exit");
  if (std::optional<Ascent> Up = ascentOf(L); Up && costOf(L) <= MaxCountedCost)
    unrollCounted(L, Count, *Up, Factor, GroupsID);
  else
    unrollAhead(L, Count, Factor);
}

} // namespace nvptx_passes
