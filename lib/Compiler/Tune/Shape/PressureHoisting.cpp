// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// InstCombine sinks arithmetic to the block of its only use, but not the loads
// that feed it. All of a polynomial's coefficients then stay live, in place of
// its value. Arithmetic goes back to its operands where that frees registers.
//
//   a: load c0..c5;  b: ...;  c: p = horner(c0..c5, x)
//     ->   a: load c0..c5; p = horner(c0..c5, x);  b: ...;  c: ...
//
// What moves cannot trap, and it goes to a block that runs just when its own
// does.

#include "Compiler/Analysis/Growth/RegisterPressure.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr int MinFreedRegisters = 6;

// Up to here an SM holds all its threads.
static constexpr unsigned AmplePressure = 32;

namespace {

using Group = SmallSetVector<Instruction *, 16>;

class Hoister {
public:
  Hoister(Function &F, FunctionAnalysisManager &FAM)
      : Tree(FAM.getResult<DominatorTreeAnalysis>(F)),
        PostTree(FAM.getResult<PostDominatorTreeAnalysis>(F)),
        Loops(FAM.getResult<LoopAnalysis>(F)) {}
  void hoistFrom(BasicBlock &BB);
  void undo();
  void keep(Function &F);

private:
  BasicBlock *
  earliestBlock(Instruction &I,
                const MapVector<Instruction *, BasicBlock *> &Earliest) const;
  int freedRegisters(const Group &Members, BasicBlock &To) const;

  DominatorTree &Tree;
  PostDominatorTree &PostTree;
  LoopInfo &Loops;
  /// Each with the instruction that came after it.
  SmallVector<std::pair<Instruction *, Instruction *>> Moved;
};

} // namespace

// The back end would sink I again, but not past a use. This one prints nothing.
static void pin(Instruction &I) {
  Type *Ty = I.getType();
  StringRef Constraint = Ty->isDoubleTy()      ? "d"
                         : Ty->isFloatTy()     ? "f"
                         : Ty->isIntegerTy(64) ? "l"
                         : Ty->isIntegerTy(32) ? "r"
                                               : "";
  if (Constraint.empty())
    return;
  IRBuilder<> B(I.getParent()->getTerminator());
  CallInst *Use = B.CreateCall(
      InlineAsm::get(FunctionType::get(B.getVoidTy(), Ty, /*isVarArg=*/false),
                     "", Constraint, /*hasSideEffects=*/true),
      &I);
  Use->setOnlyAccessesInaccessibleMemory();
  Use->setDoesNotThrow();
}

// The first block that has all operands of I and runs just when I does, or
// null.
BasicBlock *Hoister::earliestBlock(
    Instruction &I,
    const MapVector<Instruction *, BasicBlock *> &Earliest) const {
  if (!isPureArithmetic(I) || I.isIntDivRem() ||
      (isa<CallBase>(I) && cast<CallBase>(I).hasRetAttr(Attribute::NoUndef)))
    return nullptr;
  BasicBlock *Latest = nullptr, *Own = I.getParent();
  for (Value *V : I.operands())
    if (auto *Operand = dyn_cast<Instruction>(V)) {
      BasicBlock *Home = Earliest.lookup(Operand);
      Home = Home ? Home : Operand->getParent();
      if (!Latest || Tree.dominates(Latest, Home))
        Latest = Home;
    }
  return Latest && Latest != Own &&
                 Loops.getLoopFor(Latest) == Loops.getLoopFor(Own) &&
                 (compat::isBranch(Latest->getTerminator()) ||
                  isa<SwitchInst>(Latest->getTerminator())) &&
                 PostTree.dominates(Own, Latest)
             ? Latest
             : nullptr;
}

int Hoister::freedRegisters(const Group &Members, BasicBlock &To) const {
  auto IsMember = [&](User *U) {
    return Members.contains(cast<Instruction>(U));
  };
  SmallPtrSet<Value *, 16> Seen;
  int Freed = 0;
  for (Instruction *I : Members) {
    if (!all_of(I->users(), IsMember))
      Freed -= std::max<int>(1, registersOf(*I));
    for (Value *V : I->operands())
      if (isa<Instruction>(V) && !IsMember(cast<User>(V)) &&
          Seen.insert(V).second &&
          Loops.getLoopFor(cast<Instruction>(V)->getParent()) ==
              Loops.getLoopFor(&To) &&
          all_of(V->users(), [&](User *U) {
            return IsMember(U) ||
                   (!isa<PHINode>(U) &&
                    Tree.dominates(cast<Instruction>(U)->getParent(), &To));
          }))
        Freed += registersOf(*cast<Instruction>(V));
  }
  return Freed;
}

void Hoister::hoistFrom(BasicBlock &BB) {
  MapVector<Instruction *, BasicBlock *> Earliest;
  EquivalenceClasses<Instruction *> Connected;
  for (Instruction &I : BB)
    if (BasicBlock *To = earliestBlock(I, Earliest)) {
      Earliest[&I] = To;
      Connected.insert(&I);
      for (Value *V : I.operands())
        if (auto *Operand = dyn_cast<Instruction>(V);
            Operand && Earliest.lookup(Operand) == To)
          Connected.unionSets(Operand, &I);
    }
  MapVector<Instruction *, Group> ByLeader;
  for (auto [I, To] : Earliest)
    ByLeader[Connected.getLeaderValue(I)].insert(I);
  SmallVector<Group, 0> Groups(make_second_range(ByLeader));
  // A group may use one that goes further up.
  sort(Groups, [&](const Group &A, const Group &B) {
    return Tree.getNode(Earliest[A[0]])->getLevel() <
           Tree.getNode(Earliest[B[0]])->getLevel();
  });

  for (const Group &Candidates : Groups) {
    BasicBlock &To = *Earliest[Candidates[0]];
    // Some may need a group that has stayed.
    Group Members;
    for (Instruction *I : Candidates)
      if (all_of(I->operands(), [&](Value *V) {
            return Members.contains(dyn_cast<Instruction>(V)) ||
                   Tree.dominates(V, To.getTerminator());
          }))
        Members.insert(I);
    if (freedRegisters(Members, To) >= MinFreedRegisters)
      for (Instruction *I : Members) {
        Moved.emplace_back(I, I->getNextNode());
        I->moveBefore(To.getTerminator()->getIterator());
      }
  }
}

void Hoister::undo() {
  for (auto [I, Next] : reverse(Moved))
    I->moveBefore(Next->getIterator());
}

// Where LLVM has sunk some arithmetic, the back end would sink the rest too.
void Hoister::keep(Function &F) {
  for (Instruction *I : make_first_range(Moved))
    I->dropUBImplyingAttrsAndMetadata();
  for (Instruction *I : collect(F, isPureArithmetic))
    if (!I->use_empty() && all_of(I->users(), [&](User *U) {
          BasicBlock *Later = cast<Instruction>(U)->getParent();
          return !isa<PHINode>(U) && Later != I->getParent() &&
                 PostTree.dominates(Later, I->getParent());
        }))
      pin(*I);
}

// The result of wgmma or tcgen05.ld must not be read before a later wait.
static bool mayWriteRegistersLater(const Instruction &I) {
  InlineAsm *Asm = inlineAsmOf(I);
  return !I.getType()->isVoidTy() &&
         (Asm ? Asm->hasSideEffects() : calleeName(I).contains("tcgen05"));
}

bool hoistSunkArithmetic(Function &F, RewriteContext &Context) {
  if (F.size() == 1 || any_of(instructions(F), mayWriteRegistersLater))
    return false;
  unsigned Before = RegisterPressure(F).peak();
  if (Before <= AmplePressure)
    return false;
  Hoister Moves(F, Context.FAM);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    Moves.hoistFrom(*BB);
  // Side by side, polynomials hide each other's latency. That is worth some
  // registers.
  unsigned After = RegisterPressure(F).peak();
  if (2 * After > Before) {
    Moves.undo();
    return false;
  }
  Moves.keep(F);
  remark(TunePassName, "Hoisted", F,
         {"arithmetic in ", named("Function", F),
          " moves up to its operands, which frees ",
          named("Registers", Before - After), " registers"});
  return true;
}

} // namespace nvptx_passes
