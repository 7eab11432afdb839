// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's inference of address spaces crashes on a ptrmask whose pointer it can
// trace to a space. An offset gives the same pointer.
//
//   ptrmask(p, m)   ->   p + ((p & m) - p)

#include "IR/DeviceModule.h"
#include "IR/Diagnostics.h"
#include "Transforms/Rewrites.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptx_passes {

bool repairPointerMasks(Function &F, RewriteContext &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::ptrmask ||
        I.getType()->getPointerAddressSpace() != GenericSpace)
      continue;
    remark(RepairPassName, "MaskAsOffset", I,
           {"a pointer in ", named("Function", F), " is aligned by an offset"});
    IRBuilder<> B(&I);
    Value *Pointer = I.getOperand(0), *Mask = I.getOperand(1),
          *Address = B.CreatePtrToInt(Pointer, Mask->getType());
    I.replaceAllUsesWith(B.CreatePtrAdd(
        Pointer, B.CreateSub(B.CreateAnd(Address, Mask), Address)));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace nvptx_passes
