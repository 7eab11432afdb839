// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM cannot hoist a load that a test guards, as its address may be valid only
// under that test; nor, then, a division that depends on the load. So these are
// computed in the first round that passes the guard, and remembered.
//
//   if (guard) use(*p / *q);   ->   if (guard) { if (!have) x = *p / *q, have = true; use(x); }

#include "Analysis/Costs.h"
#include "IR/Diagnostics.h"
#include "Transforms/Rewrites.h"
#include "Transforms/Tidy.h"
#include "Transforms/Tune/LoopMemory.h"
#include "Transforms/Tune/Unrolling.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptx_passes {

// The test and the registers have to be paid for.
static constexpr unsigned MinSavedCost = 16, MaxKeptRegisters = 8;

using Group = SmallSetVector<Instruction *, 8>;

static bool isResult(Instruction *I, const Group &Members) {
  return any_of(I->users(), [&](User *U) {
    return !Members.contains(cast<Instruction>(U));
  });
}

// They will run first in their block, so all before them must let it go on.
static Group invariantsOf(BasicBlock &BB, Loop &L, const LoopMemory &Memory) {
  Group Members;
  for (Instruction &I : BB) {
    if (!isGuaranteedToTransferExecutionToSuccessor(&I))
      break;
    auto *Load = dyn_cast<LoadInst>(&I);
    if ((Load ? Memory.isUnchanged(*Load) : isPureArithmetic(I)) &&
        all_of(I.operands(), [&](Value *V) {
          return L.isLoopInvariant(V) || Members.contains(cast<Instruction>(V));
        }))
      Members.insert(&I);
  }
  // What is as cheap to load again is not worth a register.
  for (Instruction *I : to_vector(reverse(Members)))
    if (costOf(*I) <= 1 &&
        none_of(I->operands(),
                [&](Value *V) {
                  return Members.contains(dyn_cast<Instruction>(V)) &&
                         !isa<GetElementPtrInst>(V);
                }) &&
        none_of(I->users(), [&](User *U) {
          return Members.contains(cast<Instruction>(U));
        }))
      Members.remove(I);
  return Members;
}

static bool pays(const Group &Members, const DataLayout &Layout) {
  unsigned Saved = 0, Kept = 0;
  for (Instruction *I : Members) {
    Saved += costOf(*I);
    Kept += isResult(I, Members) ? registersOf(*I, Layout) : 0;
  }
  return Saved >= MinSavedCost && Kept <= MaxKeptRegisters;
}

static void computeOnce(const Group &Members, BasicBlock &Preheader) {
  BasicBlock *BB = Members[0]->getParent();
  IRBuilder<> Entry(&*BB->getParent()->getEntryBlock().begin());
  IRBuilder<> B(&*BB->getFirstInsertionPt());
  Value *Have = Entry.CreateAlloca(B.getInt1Ty());
  IRBuilder<>(Preheader.getTerminator()).CreateStore(B.getFalse(), Have);
  Value *Missing = B.CreateNot(B.CreateLoad(B.getInt1Ty(), Have));
  Instruction *End = SplitBlockAndInsertIfThen(Missing, B.GetInsertPoint(),
                                               /*Unreachable=*/false);
  BasicBlock *Rest = End->getSuccessor(0);
  for (Instruction *I : Members)
    I->moveBefore(End->getIterator());
  B.SetInsertPoint(End);
  for (Instruction *I : Members) {
    if (!isResult(I, Members))
      continue;
    Value *Slot = Entry.CreateAlloca(I->getType());
    IRBuilder<>(Preheader.getTerminator())
        .CreateStore(Constant::getNullValue(I->getType()), Slot);
    I->replaceUsesOutsideBlock(
        IRBuilder<>(&Rest->front()).CreateLoad(I->getType(), Slot),
        End->getParent());
    B.CreateStore(I, Slot);
  }
  IRBuilder<>(&Rest->front()).CreateStore(B.getTrue(), Have);
}

bool rememberInvariants(Function &F, RewriteContext &Context) {
  FunctionAnalysisManager &FAM = Context.FAM;
  LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  SmallVector<std::pair<Group, Loop *>, 2> Found;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    LoopMemory Memory(*L, FAM.getResult<AAManager>(F));
    for (BasicBlock *BB : L->blocks())
      if (Loops.getLoopFor(BB) == L)
        if (Group Members = invariantsOf(*BB, *L, Memory);
            pays(Members, F.getDataLayout()))
          Found.emplace_back(std::move(Members), L);
  }
  if (Found.empty())
    return false;
  SmallVector<BasicBlock *> Preheaders;
  for (auto &[Members, L] : Found)
    Preheaders.push_back(preheaderFor(*L, FAM));
  for (auto [Entry, Preheader] : zip(Found, Preheaders)) {
    if (!Preheader)
      continue;
    remark(TunePassName, "Remembered", *Entry.first.back(),
           {"a value that a loop in ", named("Function", F),
            " does not change is computed once"});
    computeOnce(Entry.first, *Preheader);
  }
  tidy(F, Context);
  return true;
}

} // namespace nvptx_passes
