// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For NVPTX, clang passes every class `byval`, so the callee gets a copy of its
// bytes. If the callee moves from it, the caller still destroys the original,
// and a pointer that it owns is freed twice. C++ has one object here, which
// nvcc and all other targets pass by its address:
//
//   call @sink(ptr byval(%Owner) %tmp)   ->   call @sink(ptr %tmp)
//
// The caller has made that object for this call, and keeps it until the call
// returns. A kernel's arguments are copied by the launch, and stay as they are.

#include "Compiler/IR/ClassArguments.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptx_passes {

bool passClassesByAddress(Module &M, ModuleContext &) {
  SmallPtrSet<Type *, 8> Classes = takeClassArguments(M);
  auto Repair = [&](auto &FunctionOrCall) {
    if (FunctionOrCall.getCallingConv() != CallingConv::PTX_Kernel)
      for (unsigned Index = 0; Index != FunctionOrCall.arg_size(); ++Index)
        if (Classes.contains(FunctionOrCall.getParamByValType(Index)))
          FunctionOrCall.removeParamAttr(Index, Attribute::ByVal);
  };
  if (Classes.empty())
    return false;
  for (Function &F : M) {
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Repair(*Call);
    Repair(F);
  }
  return true;
}

} // namespace nvptx_passes
