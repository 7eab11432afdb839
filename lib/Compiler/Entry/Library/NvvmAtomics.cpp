// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// NVVM IR names no scope, which means the device there and the system in LLVM.
// And LLVM's reader makes NVVM's relaxed intrinsics sequentially consistent:
//
//   call @llvm.nvvm.atomic.load.add.f32   ->   atomicrmw fadd seq_cst
//
// NVVM IR has no instruction for those three operations, so each one that has
// this order was such a call.

#include "Compiler/Entry/Library/NvvmAtomics.h"

#include "Compiler/IR/InstructionUtils.h"

using namespace llvm;

namespace nvptx_passes {

static bool wasIntrinsic(const AtomicRMWInst &Update) {
  return Update.getOrdering() == AtomicOrdering::SequentiallyConsistent &&
         is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::UIncWrap,
                       AtomicRMWInst::UDecWrap},
                      Update.getOperation());
}

void relaxNvvmAtomics(Module &M) {
  SyncScope::ID Device = M.getContext().getOrInsertSyncScopeID("device");
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Update = dyn_cast<AtomicRMWInst>(&I);
      auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
      if ((!Update && !Swap) || getAtomicSyncScopeID(&I) != SyncScope::System)
        continue;
      if (Update && wasIntrinsic(*Update))
        Update->setOrdering(AtomicOrdering::Monotonic);
      if (!isStrongerThanMonotonic(Update ? Update->getOrdering()
                                          : Swap->getMergedOrdering()))
        setAtomicSyncScopeID(&I, Device);
    }
}

} // namespace nvptx_passes
