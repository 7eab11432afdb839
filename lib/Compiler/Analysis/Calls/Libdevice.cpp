// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Walks up from a function of libdevice, as in std::sqrt -> sqrtf ->
// __nv_sqrtf.

#include "Compiler/Analysis/Calls/Libdevice.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace nvptx_passes {

bool hasLibdeviceName(const Function &F) {
  return F.getName().starts_with("__nv_") ||
         F.getName().starts_with("__internal_");
}

static bool isMathWrapper(const Function &F) {
  return F.size() == 1 && F.hasLocalLinkage() &&
         F.hasFnAttribute(Attribute::AlwaysInline) &&
         F.getReturnType()->isFloatingPointTy();
}

bool isOnlyCalledApproximately(const Function &F) {
  if (!hasLibdeviceName(F))
    return false;
  SetVector<const Function *> Callees;
  Callees.insert(&F);
  for (size_t N = 0; N != Callees.size(); ++N) {
    if (!Callees[N]->hasLocalLinkage())
      return false;
    for (const Use &U : Callees[N]->uses()) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      if (!Call || !Call->isCallee(&U))
        return false;
      const Function &Caller = *Call->getFunction();
      if (!hasLibdeviceName(Caller) &&
          !(isa<FPMathOperator>(Call) && Call->hasApproxFunc()))
        return false;
      if (hasLibdeviceName(Caller) || isMathWrapper(Caller))
        Callees.insert(&Caller);
    }
  }
  return true;
}

bool flushesFloatDenormals(const Function &F) {
  return F.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
}

} // namespace nvptx_passes
