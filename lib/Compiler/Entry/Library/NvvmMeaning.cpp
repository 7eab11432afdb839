// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// NVVM IR names no scope, which means the device there and the system in LLVM.
// And LLVM's reader makes NVVM's relaxed intrinsics sequentially consistent:
//
//   call @llvm.nvvm.atomic.load.add.f32   ->   atomicrmw fadd seq_cst
//
// NVVM IR has no instruction for those three operations, so each one that has
// this order was such a call.
//
// libNVVM also clamps a float to 16 bits for an integer of 8 or 16, where nvcc
// and `conversions` clamp it to 32.

#include "Compiler/Entry/Library/NvvmMeaning.h"

#include "Compiler/IR/FunctionUtils.h"
#include "Compiler/IR/InstructionUtils.h"

using namespace llvm;

namespace nvptx_passes {

static bool wasIntrinsic(const AtomicRMWInst &Update) {
  return Update.getOrdering() == AtomicOrdering::SequentiallyConsistent &&
         is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::UIncWrap,
                       AtomicRMWInst::UDecWrap},
                      Update.getOperation());
}

static bool relaxAtomic(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  if ((!Update && !Swap) || getAtomicSyncScopeID(&I) != SyncScope::System)
    return false;
  if (Update && wasIntrinsic(*Update))
    Update->setOrdering(AtomicOrdering::Monotonic);
  if (isStrongerThanMonotonic(Update ? Update->getOrdering()
                                     : Swap->getMergedOrdering()))
    return false;
  setAtomicSyncScopeID(&I, I.getContext().getOrInsertSyncScopeID("device"));
  return true;
}

static bool clampToShort(Instruction &I) {
  if (!isa<FPToSIInst, FPToUIInst>(I) ||
      !(I.getType()->isIntegerTy(8) || I.getType()->isIntegerTy(16)))
    return false;
  IRBuilder<> B(&I);
  Value *Short = B.CreateIntrinsic(B.getInt16Ty(),
                                   isa<FPToSIInst>(I) ? Intrinsic::fptosi_sat
                                                      : Intrinsic::fptoui_sat,
                                   {I.getOperand(0)});
  replaceAndErase(I, B.CreateTrunc(Short, I.getType()));
  return true;
}

void followNvvmMeaning(Module &M) {
  for (Function &F : M)
    rewriteEach(
        F, [](Instruction &I) { return relaxAtomic(I) || clampToShort(I); });
}

} // namespace nvptx_passes
