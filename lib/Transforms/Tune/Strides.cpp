// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM unrolls a loop only if it can count its rounds cheaply, so one whose
// step is known only at run time has a single load in flight. Counting is not
// needed: the counter can be run ahead, in the very arithmetic of the loop.
//
//   do B(i); while ((i += s) < n);
//
//   while (i + s < n && i + 2s < n && i + 3s < n) {
//     B(i); B(i + s); B(i + 2s); B(i + 3s);
//     if (!((i += 4s) < n)) goto done;
//   }
//   do B(i); while ((i += s) < n);

#include "Analysis/Costs.h"
#include "IR/Diagnostics.h"
#include "Transforms/Knob.h"
#include "Transforms/Rewrites.h"
#include "Transforms/Tidy.h"
#include "Transforms/Tune/LoopMemory.h"
#include "Transforms/Tune/Recurrence.h"
#include "Transforms/Tune/Unrolling.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptx_passes {

static const unsigned ShortFactor = knob("SF", 4), LongFactor = 16,
                      MaxLongCost = knob("SLONG", 8),
                      MaxBodyCost = knob("SCOST", 40);

using Values = Recurrence::Round;

// Whether the round that starts from Now, and Factor - 2 more, all go on.
static Value *lookAhead(const Recurrence &Count, Values Now, unsigned Factor, IRBuilder<> &B) {
  Value *All = Count.run(Now, B);
  for (unsigned Round = 2; Round != Factor; ++Round) {
    Now = Count.next(Now);
    All = B.CreateAnd(All, Count.run(Now, B));
  }
  return B.CreateFreeze(All);
}

// Puts the unrolled loop between Before and L; returns its block that leads to
// L.
static BasicBlock *unrollAhead(Loop &L, const Recurrence &Count, unsigned Factor,
                               BasicBlock *Before) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch(),
             *Exit = L.getExitBlock();
  Function *F = Header->getParent();
  auto *Test = BasicBlock::Create(F->getContext(), "ahead", F, Header);
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(L.getBlocks(), Scopes);

  IRBuilder<> B(Test);
  B.SetCurrentDebugLocation(Latch->getTerminator()->getDebugLoc());
  Values First;
  for (PHINode &Phi : Header->phis()) {
    PHINode *New = B.CreatePHI(Phi.getType(), 2);
    int Entry = Phi.getBasicBlockIndex(Before);
    New->addIncoming(Phi.getIncomingValue(Entry), Before);
    Phi.setIncomingBlock(Entry, Test);
    Phi.setIncomingValue(Entry, First[&Phi] = New);
  }
  Before->getTerminator()->replaceSuccessorWith(Header, Test);
  Instruction *Onward =
      B.CreateCondBr(lookAhead(Count, First, Factor, B), Header, Header);

  Values Carried = First;
  for (unsigned Round = 1; Round <= Factor; ++Round) {
    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *BB : L.blocks()) {
      Map[BB] = Copies.emplace_back(CloneBasicBlock(BB, Map, "", F));
      Copies.back()->moveBefore(Header);
    }
    for (PHINode &Phi : Header->phis()) {
      auto *Copy = cast<PHINode>(Map[&Phi]);
      Map[&Phi] = Carried[&Phi];
      Copy->eraseFromParent();
    }
    remapInstructionsInBlocks(Copies, Map);
    cloneAndAdaptNoAliasScopes(Scopes, Copies, F->getContext(), "round");
    auto AtLatch = [&](PHINode &Phi) -> Value * {
      Value *V = Phi.getIncomingValueForBlock(Latch);
      return Map.count(V) ? &*Map[V] : V;
    };
    for (PHINode &Phi : Header->phis())
      Carried[&Phi] = AtLatch(Phi);

    auto *Top = cast<BasicBlock>(Map[Header]),
         *Bottom = cast<BasicBlock>(Map[Latch]);
    Onward->setSuccessor(0, Top);
    Instruction *Back = Bottom->getTerminator();
    if (Round != Factor) {
      Onward = IRBuilder<>(Back).CreateBr(Top);
      Back->eraseFromParent();
      continue;
    }
    Back->replaceSuccessorWith(Top, Test);
    Back->setMetadata(LLVMContext::MD_loop, nullptr);
    for (PHINode &Phi : Exit->phis())
      Phi.addIncoming(AtLatch(Phi), Bottom);
    for (PHINode &Phi : Header->phis())
      cast<PHINode>(First[&Phi])->addIncoming(Carried[&Phi], Bottom);
  }
  return Test;
}

static void unrollTwice(Loop &L, const Recurrence &Count) {
  BasicBlock *Header = L.getHeader(), *Before = L.getLoopPreheader();
  Values Start;
  for (PHINode &Phi : Header->phis())
    Start[&Phi] = Phi.getIncomingValueForBlock(Before);
  unrollAhead(L, Count, ShortFactor, unrollAhead(L, Count, LongFactor, Before));
  // A thread with few rounds is spared the long look ahead.
  Instruction *Old = Before->getTerminator();
  IRBuilder<> B(Old);
  B.CreateCondBr(lookAhead(Count, Start, ShortFactor, B),
                 Old->getSuccessor(0), Header);
  Old->eraseFromParent();
  for (PHINode &Phi : Header->phis())
    Phi.addIncoming(Start[&Phi], Before);
}

bool unrollStridedLoops(Function &F, RewriteContext &Context) {
  FunctionAnalysisManager &FAM = Context.FAM;
  if (F.hasOptSize() || FAM.getResult<LoopAnalysis>(F).empty())
    return false;
  auto IsWanted = [&](Loop *L) {
    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    unsigned Longest = SE.getSmallConstantMaxTripCount(L);
    return L->isInnermost() && L->getLoopLatch() && mayChooseUnrolling(*L) &&
           (Longest == 0 || Longest > ShortFactor) &&
           costOf(*L) <= MaxBodyCost &&
           !isCheapToCount(*L, SE) && Recurrence::of(*L) &&
           canOverlapLoads(*L, FAM.getResult<AAManager>(F), SE);
  };
  SmallVector<Loop *> Chosen;
  copy_if(FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(),
          std::back_inserter(Chosen), IsWanted);
  if (Chosen.empty())
    return false;
  for (Loop *L : Chosen)
    canonicalize(*L, FAM);
  for (Loop *L : Chosen)
    if (std::optional<Recurrence> Count =
            L->isLoopSimplifyForm() ? Recurrence::of(*L) : std::nullopt) {
      forbidUnrolling(*L);
      bool IsTiny = costOf(*L) <= MaxLongCost;
      remark(TunePassName, "UnrolledAhead", *L->getHeader()->getTerminator(),
             {"unrolled a loop of unknown step in ", named("Function", F), " ",
              named("Factor", IsTiny ? LongFactor : ShortFactor),
              " times, to overlap its loads"});
      if (IsTiny)
        unrollTwice(*L, *Count);
      else
        unrollAhead(*L, *Count, ShortFactor, L->getLoopPreheader());
    }
  tidy(F, Context);
  return true;
}

} // namespace nvptx_passes
