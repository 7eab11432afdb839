// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM turns a branch into selects only where two very short paths join. Others
// stay branches, which split the warp and which ptxas schedules nothing across.
// If lanes may disagree, all paths are computed, and selected from.
//
//   x < a ? f : x < b ? g : h   ->   select(x < a, f, select(x < b, g, h))
//
// Only arithmetic that is defined for all operands is computed on the wrong
// path.

#include "Compiler/Analysis/Growth/Costs.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/FunctionUtils.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "Compiler/Rewrite/Tidy.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr unsigned MaxCost = 30, MaxBypassedCost = 6, MaxBlocks = 12;

using Blocks = SmallSetVector<BasicBlock *, 8>;

static bool canRunAlways(BasicBlock &BB) {
  return compat::isBranch(BB.getTerminator()) && !BB.hasAddressTaken() &&
         !BB.getTerminator()->hasMetadata(LLVMContext::MD_loop) &&
         all_of(BB, [](Instruction &I) {
           return I.isTerminator() || isa<PHINode, FreezeInst>(I) ||
                  (isPureArithmetic(I) && isSafeToSpeculativelyExecute(&I));
         });
}

// The blocks from Top up to Join, each after its predecessors. Empty unless
// they are cheap, entered through Top alone, and without a cycle.
static Blocks regionBetween(BasicBlock &Top, BasicBlock &Join) {
  Blocks Region;
  Region.insert(&Top);
  auto IsInside = [&](BasicBlock *BB) { return Region.contains(BB); };
  unsigned Cost = 0;
  for (size_t Next = 0; Next != Region.size(); ++Next) {
    for (BasicBlock *To : successors(Region[Next])) {
      if (To == &Top)
        return {};
      if (To == &Join || IsInside(To) || !all_of(predecessors(To), IsInside))
        continue;
      if (Region.size() > MaxBlocks || !canRunAlways(*To))
        return {};
      Region.insert(To);
      Cost += costOf(*To);
    }
  }
  auto AddSelects = [&](BasicBlock *BB) {
    for (PHINode &Phi : BB->phis()) {
      SmallPtrSet<Value *, 4> Choices;
      for (BasicBlock *From : make_filter_range(Phi.blocks(), IsInside))
        Choices.insert(Phi.getIncomingValueForBlock(From));
      // A selected pointer would hide its object, and perhaps its space.
      Cost += (Choices.size() - 1) *
              (Phi.getType()->isPointerTy() ? MaxCost + 1 : 1);
    }
  };
  bool IsClosed = all_of(Region, [&](BasicBlock *BB) {
    return all_of(successors(BB),
                  [&](BasicBlock *To) { return To == &Join || IsInside(To); });
  });
  if (!IsClosed)
    return {};
  for_each(drop_begin(Region), AddSelects);
  AddSelects(&Join);
  // A path that skips all the work is often the usual one.
  bool HasBypass = is_contained(successors(&Top), &Join);
  return Cost <= (HasBypass ? MaxBypassedCost : MaxCost) ? Region : Blocks();
}

// What Phi would get on the path from BB; null if no path leads there.
static Value *valueFrom(BasicBlock *BB, PHINode &Phi, const Blocks &Region,
                        DenseMap<BasicBlock *, Value *> &Known,
                        IRBuilder<> &B) {
  if (auto Found = Known.find(BB); Found != Known.end())
    return Found->second;
  SmallVector<Value *, 2> Ways;
  for (BasicBlock *To : successors(BB))
    Ways.push_back(To == Phi.getParent() ? Phi.getIncomingValueForBlock(BB)
                   : Region.contains(To) ? valueFrom(To, Phi, Region, Known, B)
                                         : nullptr);
  Value *Result = Ways.front() ? Ways.front() : Ways.back();
  if (Ways.front() && Ways.back() && Ways.front() != Ways.back())
    Result = B.CreateSelect(
        cast<compat::ConditionalBranch>(BB->getTerminator())->getCondition(),
        Ways[0], Ways[1]);
  return Known[BB] = Result;
}

static void flatten(const Blocks &Region, BasicBlock &Join) {
  BasicBlock *Top = Region[0];
  IRBuilder<> B(Top->getTerminator());
  auto Selected = [&](PHINode &Phi) {
    DenseMap<BasicBlock *, Value *> Known;
    return valueFrom(Top, Phi, Region, Known, B);
  };
  for (BasicBlock *BB : drop_begin(Region))
    for (Instruction &I : make_early_inc_range(*BB))
      if (auto *Phi = dyn_cast<PHINode>(&I)) {
        replaceAndErase(I, Selected(*Phi));
      } else if (!I.isTerminator()) {
        I.dropUBImplyingAttrsAndMetadata();
        I.dropDbgRecords();
        I.moveBefore(Top->getTerminator()->getIterator());
      }
  for (PHINode &Phi : Join.phis()) {
    Value *New = Selected(Phi);
    Phi.removeIncomingValueIf(
        [&](unsigned Index) { return Phi.getIncomingBlock(Index) == Top; },
        /*DeletePHIIfEmpty=*/false);
    Phi.addIncoming(New, Top);
  }
  Instruction *Old = Top->getTerminator();
  B.CreateBr(&Join);
  Old->eraseFromParent();
  DeleteDeadBlocks(Region.getArrayRef().drop_front(), nullptr,
                   /*KeepOneInputPHIs=*/true);
}

bool selectAmongPaths(Function &F, RewriteContext &Context) {
  auto &PostTree = Context.FAM.getResult<PostDominatorTreeAnalysis>(F);
  auto &Loops = Context.FAM.getResult<LoopAnalysis>(F);
  SmallVector<std::pair<Blocks, BasicBlock *>, 0> Found;
  SmallPtrSet<BasicBlock *, 16> Taken;
  for (BasicBlock *Top : ReversePostOrderTraversal<Function *>(&F)) {
    auto *Branch = compat::asConditionalBranch(Top->getTerminator());
    BasicBlock *Join = PostTree.getNode(Top)->getIDom()->getBlock();
    if (!Branch || !Join || Taken.contains(Top) ||
        Branch->hasMetadata(LLVMContext::MD_loop) ||
        Branch->hasMetadata(LLVMContext::MD_prof) || Loops.isLoopHeader(Join))
      continue;
    Blocks Region = regionBetween(*Top, *Join);
    if (Region.empty() || all_of(Region, [&](BasicBlock *BB) {
          return !Context.FAM.getResult<UniformityInfoAnalysis>(F)
                      .hasDivergentTerminator(*BB);
        }))
      continue;
    Taken.insert(Region.begin(), Region.end());
    Found.emplace_back(std::move(Region), Join);
  }
  for (auto &[Region, Join] : Found) {
    remark(TunePassName, "Selects", *Region[0]->getTerminator(),
           {"short branches in ", named("Function", F), " become selects"});
    flatten(Region, *Join);
  }
  if (!Found.empty())
    tidy(F, Context);
  return !Found.empty();
}

} // namespace nvptx_passes
