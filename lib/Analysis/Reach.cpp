// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Walks the calls of a module, forwards and backwards, in linear time.

#include "Analysis/Reach.h"

#include "IR/DeviceModule.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptx_passes {

static Function *namedCallee(const CallBase &Call) {
  return dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
}

static bool isAddressTaken(const Function &F) {
  return F.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true);
}

bool callsUnknownCode(const CallBase &Call) {
  const Function *Callee = namedCallee(Call);
  return Callee ? Callee->isDeclaration() && !Callee->isIntrinsic() &&
                      !isSystemCall(*Callee)
                : !Call.isInlineAsm();
}

SetVector<Function *> functionsReachedFrom(ArrayRef<Function *> Roots) {
  SetVector<Function *> Reached(Roots.begin(), Roots.end());
  bool SawUnknownCall = false;
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (Instruction &I : instructions(*Reached[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      if (Function *Callee = namedCallee(*Call))
        Reached.insert(Callee);
      if (callsUnknownCode(*Call) && !std::exchange(SawUnknownCall, true))
        for (Function &F : *I.getModule())
          if (isAddressTaken(F))
            Reached.insert(&F);
    }
  return Reached;
}

SetVector<Function *> functionsReaching(ArrayRef<Function *> Targets) {
  SetVector<Function *> Reaching(Targets.begin(), Targets.end());
  if (Targets.empty())
    return Reaching;
  DenseMap<Function *, SmallVector<Function *, 2>> Callers;
  SmallVector<Function *> CallersOfUnknown;
  for (Function &F : *Targets[0]->getParent())
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        Callers[namedCallee(*Call)].push_back(&F);
        if (callsUnknownCode(*Call))
          CallersOfUnknown.push_back(&F);
      }
  for (size_t Next = 0; Next != Reaching.size(); ++Next) {
    Function *F = Reaching[Next];
    Reaching.insert(Callers[F].begin(), Callers[F].end());
    if (!CallersOfUnknown.empty() && isAddressTaken(*F)) {
      Reaching.insert(CallersOfUnknown.begin(), CallersOfUnknown.end());
      CallersOfUnknown.clear();
    }
  }
  return Reaching;
}

} // namespace nvptx_passes
