// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Assumes the names that clang's CGCUDANV.cpp gives to what it writes.

#include "Compiler/NvccABI/Registration.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral RegisterLinked = "__cudaRegisterLinkedBinary";

SmallVector<CallBase *> callsOf(Module &M, StringRef Callee) {
  SmallVector<CallBase *> Calls;
  if (Function *F = M.getFunction(Callee))
    for (Use &U : F->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U))
        Calls.push_back(Call);
  return Calls;
}

static GlobalVariable *moduleId(Module &M) {
  for (GlobalVariable &GV : M.globals())
    if (GV.getSection() == "__nv_module_id")
      return &GV;
  return nullptr;
}

static std::string textOf(const GlobalVariable &Id) {
  return cast<ConstantDataArray>(Id.getInitializer())->getAsCString().str();
}

Function *registrationCallback(Module &M) {
  if (GlobalVariable *Id = moduleId(M))
    for (CallBase *Call : callsOf(M, RegisterLinked.str() + textOf(*Id)))
      return dyn_cast<Function>(Call->getArgOperand(0));
  return M.getFunction("__cuda_register_globals");
}

// clang's own is a hash of the source's name, which two objects may share.
void nameForDeviceLinker(Module &M, StringRef Id) {
  GlobalVariable *Variable = moduleId(M);
  if (!Variable)
    return;
  std::string Old = textOf(*Variable), New = ("__nv_" + Id).str();
  Variable->replaceInitializer(
      ConstantDataArray::getString(M.getContext(), New));
  for (StringRef Prefix : {RegisterLinked, StringLiteral("__fatbinwrap")})
    if (GlobalValue *Symbol = M.getNamedValue(Prefix.str() + Old))
      Symbol->setName(Prefix + New);
}

// Those of one priority run in the order of the list.
void registerBeforeConstructors(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
  Function *Registers = M.getFunction("__cuda_module_ctor");
  if (!List || !Registers)
    return;
  auto *Old = cast<ConstantArray>(List->getInitializer());
  SmallVector<Constant *> Entries;
  for (Value *Entry : Old->operand_values())
    Entries.push_back(cast<Constant>(Entry));
  std::stable_partition(Entries.begin(), Entries.end(), [&](Constant *Entry) {
    return Entry->getOperand(1) == Registers;
  });
  List->setInitializer(ConstantArray::get(Old->getType(), Entries));
}

// clang's stub would launch with a grid and a stream that were never set.
void returnIfNotConfigured(Module &M) {
  for (CallBase *Pop : callsOf(M, "__cudaPopCallConfiguration")) {
    if (!isa<CallInst>(Pop) || !Pop->use_empty() ||
        !Pop->getFunction()->getReturnType()->isVoidTy())
      continue;
    Instruction *Next = Pop->getNextNode();
    Instruction *End = SplitBlockAndInsertIfThen(
        IRBuilder<>(Next).CreateIsNotNull(Pop), Next->getIterator(),
        /*Unreachable=*/true);
    IRBuilder<>(End).CreateRetVoid();
    End->eraseFromParent();
  }
}

} // namespace nvptx_passes
