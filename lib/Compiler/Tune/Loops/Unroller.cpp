// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's UnrollLoop does the work wherever it can count the rounds, and
// LookAhead elsewhere. Each loop is marked, so that nobody unrolls it again.

#include "Compiler/Tune/Loops/Unroller.h"

#include "Compiler/Analysis/Growth/Duplication.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/Rewrite/Tidy.h"
#include "Compiler/Tune/Loops/LookAhead.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace nvptx_passes {

// The first leaves ptxas free to unroll further, and LLVM not.
static constexpr StringLiteral LeftToPtxas = "llvm.loop.unroll.runtime.disable",
                               Forbidden = "llvm.loop.unroll.disable";

bool mayChooseUnrolling(const Loop &L) {
  return hasUnrollTransformation(&L) == TM_Unspecified &&
         !findOptionMDForLoop(&L, marker::Unrolled) &&
         !findOptionMDForLoop(&L, LeftToPtxas) && canDuplicate(L);
}

static MDNode *withOptions(LLVMContext &Ctx, MDNode *ID,
                           ArrayRef<StringRef> Options) {
  SmallVector<MDNode *> Nodes;
  for (StringRef Name : Options)
    Nodes.push_back(MDNode::get(Ctx, MDString::get(Ctx, Name)));
  return makePostTransformationMetadata(Ctx, ID, {}, Nodes);
}

static void markUnrolled(Loop &L, ArrayRef<StringRef> Options) {
  L.setLoopID(withOptions(L.getHeader()->getContext(), L.getLoopID(), Options));
}

void canonicalize(Loop &L, FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  auto &Tree = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  formLCSSARecursively(*L.getOutermostLoop(), Tree, &Loops, &SE);
  simplifyLoop(&L, &Tree, &Loops, &SE, nullptr, nullptr,
               /*PreserveLCSSA=*/true);
}

bool isCheapToCount(Loop &L, ScalarEvolution &SE) {
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  return !isa<SCEVCouldNotCompute>(Count) &&
         !SCEVExprContains(Count, [](const SCEV *Part) {
           auto *Division = dyn_cast<SCEVUDivExpr>(Part);
           return Division && !isa<SCEVConstant>(Division->getRHS());
         });
}

static bool unroll(Loop &L, UnrollLoopOptions Options,
                   FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  return Options.Count && canDuplicate(L) && L.isLoopSimplifyForm() &&
         UnrollLoop(&L, Options, &FAM.getResult<LoopAnalysis>(F),
                    &FAM.getResult<ScalarEvolutionAnalysis>(F),
                    &FAM.getResult<DominatorTreeAnalysis>(F),
                    &FAM.getResult<AssumptionAnalysis>(F),
                    &FAM.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
                    /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified;
}

void unrollWhole(Function &F, ArrayRef<Loop *> Loops, RewriteContext &Context) {
  FunctionAnalysisManager &FAM = Context.FAM;
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  // Unrolling a loop can hide what bounds those after it, so they go first.
  SmallVector<std::pair<Loop *, unsigned>> Order;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (is_contained(Loops, L))
      Order.emplace_back(L, SE.getSmallConstantMaxTripCount(L));
  for (Loop *L : Loops)
    canonicalize(*L, FAM);
  for (auto [L, Agreed] : reverse(Order)) {
    UnrollLoopOptions Options{};
    Options.Count = SE.getSmallConstantMaxTripCount(L);
    // So that nobody asks again if it stays.
    markUnrolled(*L, {marker::Unrolled});
    if (Options.Count <= Agreed)
      unroll(*L, Options, FAM);
  }
  tidy(F, Context);
}

void unrollBy(unsigned Factor, ArrayRef<Loop *> Loops, RewriteContext &Context,
              function_ref<void(BasicBlock &, const char *)> Report) {
  assert(!Loops.empty() && isUnrollFactor(Factor));
  Function &F = *Loops[0]->getHeader()->getParent();
  FunctionAnalysisManager &FAM = Context.FAM;
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  // Looking ahead leaves the analyses stale, so it comes last.
  SmallVector<Loop *> Uncounted;
  for (Loop *L : Loops) {
    assert(L->isInnermost() && "other loops would be copied with it");
    BasicBlock &Header = *L->getHeader();
    if (Factor == 1) {
      markUnrolled(*L, {Forbidden, marker::Unrolled});
      Report(Header, nullptr);
      continue;
    }
    bool IsCounted = isCheapToCount(*L, SE);
    canonicalize(*L, FAM);
    UnrollLoopOptions Options{};
    Options.Count = Factor;
    Options.Runtime = Options.AllowExpensiveTripCount = true;
    // It may now be seen to be so short that no loop would remain.
    if (unsigned Longest = SE.getSmallConstantMaxTripCount(L);
        Longest && Longest <= Factor) {
      Report(Header, "it has too few rounds");
    } else if (!IsCounted) {
      Uncounted.push_back(L);
    } else if (L->getExitingBlock() == L->getLoopLatch() &&
               unroll(*L, Options, FAM)) {
      markUnrolled(*L, {LeftToPtxas, marker::Unrolled});
      Report(Header, nullptr);
    } else {
      Report(Header, "its end cannot be foreseen");
    }
  }
  for (Loop *L : Uncounted) {
    std::optional<Recurrence> Count =
        L->isLoopSimplifyForm() ? Recurrence::of(*L) : std::nullopt;
    if (Count) {
      markUnrolled(*L, {Forbidden, marker::Unrolled});
      unrollByLookingAhead(*L, *Count, Factor,
                           withOptions(F.getContext(), nullptr,
                                       {LeftToPtxas, marker::Unrolled}));
    }
    Report(*L->getHeader(), Count ? nullptr : "its end cannot be foreseen");
  }
  tidy(F, Context);
}

} // namespace nvptx_passes
