// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The host often launches a kernel with a constant block or grid, which the
// kernel only sees at run time. Where those decide a divisor or the rounds of a
// loop, the kernel gets a copy for them, without the profile that kernel-tune
// needs.
//
//   sum<<<Blocks, 256>>>(In);      for (s = blockDim.x / 2; s; s /= 2) ...
//     ->   if (blockDim.x == 256) { the eight rounds } else { the loop }
//
// This only decides what pays. The copy is guarded, so any launch is right.
//
// Constant arguments are not used. They bound the loops and feed the arithmetic
// of a kernel, where an overflow or a read past a table is harmless until LLVM
// can see it.

#include "Compiler/Analysis/Growth/Costs.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/IR/LaunchHints.h"
#include "Compiler/Tune/Calls/KernelSpecialization.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr uint64_t MaxSpecializedCost = 1000;

using KnownValues = SmallPtrSet<const Value *, 16>;

// The values that Hints would make constant. Drops the hints that are not read.
static KnownValues knownUnder(LaunchGuard &Hints, Function &Kernel) {
  KnownValues Known;
  for (auto [Register, Size] :
       zip(sizeRegisters(), concat<uint32_t>(Hints.Block, Hints.Grid))) {
    SmallVector<Instruction *> Reads = collect(
        Kernel, [ID = Register](auto &I) { return intrinsicOf(I) == ID; });
    if (Reads.empty())
      Size = 0;
    if (Size)
      Known.insert(Reads.begin(), Reads.end());
  }
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Kernel))
    for (Instruction &I : *BB)
      if (isPureArithmetic(I) && all_of(I.operands(), [&](Value *V) {
            return isa<Constant>(V) || Known.contains(V);
          }))
        Known.insert(&I);
  return Known;
}

static bool shapesRounds(const KnownValues &Known, Loop &L) {
  auto UsesKnown = [&](Value *V) {
    auto *I = dyn_cast_or_null<Instruction>(V);
    return I && I->getType()->isIntegerTy() &&
           any_of(I->operands(), [&](Value *V) { return Known.contains(V); });
  };
  ICmpInst *Test = L.getLoopLatch() ? L.getLatchCmpInst() : nullptr;
  return UsesKnown(Test) ||
         (Test && any_of(Test->operands(), [&](Value *V) {
            auto *Step = dyn_cast<Instruction>(V);
            return Step && L.contains(Step) &&
                   (UsesKnown(Step) ||
                    any_of(Step->operands(), [&](Value *Phi) {
                      return isa<PHINode>(Phi) && UsesKnown(Phi);
                    }));
          }));
}

bool specializeForLaunches(Function &F, RewriteContext &Context) {
  LaunchGuard Hints = launchHintsOf(F);
  if (!Context.IsKernel || F.hasOptSize() || !Context.Choice.Guard.empty() ||
      Hints.empty() || costOf(F) > MaxSpecializedCost)
    return false;
  KnownValues Known = knownUnder(Hints, F);
  bool Pays =
      any_of(instructions(F),
             [&](Instruction &I) {
               return I.isIntDivRem() && Known.contains(I.getOperand(1));
             }) ||
      any_of(Context.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(),
             [&](Loop *L) { return shapesRounds(Known, *L); });
  return Pays && Context.Growth.spend(F.front().front(), costOf(F)) &&
         specializeFor(Hints, F, Context);
}

} // namespace nvptx_passes
