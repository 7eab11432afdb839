// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A value is live on every path from a use back to its definition. A kernel's
// parameters and constants stay in constant memory, and do not count.

#include "Compiler/Analysis/Growth/RegisterPressure.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptx_passes {

unsigned registersOf(const Instruction &Value) {
  Type *Ty = Value.getType();
  if (!Ty->isSized() || Ty->isIntegerTy(1))
    return 0;
  return divideCeil(
      Value.getDataLayout().getTypeStoreSize(Ty).getKnownMinValue(), 4);
}

RegisterPressure::RegisterPressure(Function &F) : F(F) {
  for (Instruction &Value : instructions(F))
    markLive(Value);
}

void RegisterPressure::markLive(Instruction &Value) {
  SmallVector<const BasicBlock *> Work;
  for (const Use &U : Value.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    Work.push_back(Phi ? Phi->getIncomingBlock(U)
                       : cast<Instruction>(U.getUser())->getParent());
  }
  while (!Work.empty()) {
    const BasicBlock *BB = Work.pop_back_val();
    if (BB == Value.getParent())
      continue;
    std::vector<Instruction *> &Live = LiveIn[BB];
    if (!Live.empty() && Live.back() == &Value)
      continue;
    Live.push_back(&Value);
    append_range(Work, predecessors(BB));
  }
}

ArrayRef<Instruction *> RegisterPressure::liveInto(const BasicBlock *BB) const {
  auto Found = LiveIn.find(BB);
  return Found == LiveIn.end() ? ArrayRef<Instruction *>()
                               : ArrayRef(Found->second);
}

unsigned RegisterPressure::peakIn(const BasicBlock &BB) const {
  SmallPtrSet<const Instruction *, 32> Live;
  unsigned Now = 0, Most = 0;
  auto Add = [&](const Value *V) {
    if (auto *I = dyn_cast<Instruction>(V); I && Live.insert(I).second)
      Now += registersOf(*I);
  };
  for (const BasicBlock *Next : successors(&BB)) {
    for_each(liveInto(Next), Add);
    for (const PHINode &Phi : Next->phis())
      Add(Phi.getIncomingValueForBlock(&BB));
  }
  for (const Instruction &I : reverse(BB)) {
    Most = std::max(Most, Now);
    if (Live.erase(&I))
      Now -= registersOf(I);
    if (!isa<PHINode>(I))
      for_each(I.operand_values(), Add);
  }
  return Most;
}

unsigned RegisterPressure::peak() const {
  unsigned Most = 0;
  for (const BasicBlock &BB : F)
    Most = std::max(Most, peakIn(BB));
  return Most;
}

} // namespace nvptx_passes
