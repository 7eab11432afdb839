// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptxas refuses a barrier whose number or thread count is an invalid constant,
// even on a path that is never taken. A specialised copy can have one.

#include "Transforms/Rewrites.h"
#include "Transforms/Tune/PureAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptx_passes {

static bool isBarrier(const IntrinsicInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  return Name.starts_with("llvm.nvvm.bar") && !Name.contains(".warp.");
}

static bool isValid(unsigned Position, uint64_t Operand) {
  constexpr uint64_t Barriers = 16, WarpSize = 32, MostThreads = 1024;
  return Position == 0
             ? Operand < Barriers
             : Operand && Operand % WarpSize == 0 && Operand <= MostThreads;
}

bool hideInvalidBarrierOperands(Function &F, RewriteContext &) {
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I); Call && isBarrier(*Call))
      for (Use &Operand : Call->args())
        if (auto *Known = dyn_cast<ConstantInt>(Operand);
            Known && Known->getBitWidth() == 32 &&
            !isValid(Operand.getOperandNo(), Known->getZExtValue())) {
          IRBuilder<> B(Call);
          Operand = createPureAsm(B, "mov.b32 $0, $1;", {Known});
          Changed = true;
        }
  return Changed;
}

} // namespace nvptx_passes
