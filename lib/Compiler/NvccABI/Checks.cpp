// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A link or a run is too late to use nvcc, so each of these errs on the side of
// giving the file away.

#include "Compiler/NvccABI/Checks.h"

#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/NvccABI/Registration.h"
#include "Support/Files.h"
#include "Support/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace nvptx_passes {

// For std::is_integral<T>::value in a signature, clang writes sr3std11is_...
// and gcc srSt11is_.... An "sr" that may be any other two letters is part of a
// name.
static bool hasDependentScope(StringRef Symbol) {
  if (!Symbol.starts_with("_Z"))
    return false;
  for (size_t At = 0; (At = Symbol.find("sr", At)) != StringRef::npos;
       At += 2) {
    if (At + 2 == Symbol.size() || !isDigit(Symbol[At + 2]))
      continue;
    std::string Other = Symbol.str().replace(At, 2, "zz");
    if (readableName(Other) == Other)
      return true;
  }
  return false;
}

static Error checkLinkedNames(const Module &M) {
  for (const GlobalValue &Symbol : M.global_values()) {
    bool IsLinked = Symbol.isDeclarationForLinker()
                        ? !Symbol.use_empty()
                        : !Symbol.isDiscardableIfUnused();
    auto *F = dyn_cast<Function>(&Symbol);
    bool IsKernel = F && F->getCallingConv() == CallingConv::PTX_Kernel;
    if (IsLinked && !IsKernel && hasDependentScope(Symbol.getName()))
      return createStringError("gcc and nvcc have another symbol for " +
                               quotedName(Symbol));
  }
  return Error::success();
}

// The address of a constant one may go to the runtime, and nowhere else.
static bool mayBeRead(const Value &Address, bool IsConstant) {
  return any_of(Address.users(), [&](const User *U) {
    if (isa<GEPOperator>(U))
      return mayBeRead(*U, IsConstant);
    return isa<LoadInst, MemTransferInst>(U) ||
           (IsConstant && isa<Instruction>(U) && !isa<CallBase>(U));
  });
}

Error checkHost(Module &M, const PluginJob &Job) {
  auto List = readFile(Job.DeviceSymbolsFile);
  if (!List)
    return List.takeError();
  StringSet<> OnDevice;
  for (StringRef Name : split((*List)->getBuffer(), '\n'))
    OnDevice.insert(Name);
  for (StringRef Register : {"__cudaRegisterFunction", "__cudaRegisterVar",
                             "__cudaRegisterManagedVar"})
    for (CallBase *Call : callsOf(M, Register)) {
      Value &OnHost = *Call->getArgOperand(HostAddress);
      StringRef Name;
      getConstantStringInfo(Call->getArgOperand(DeviceName), Name);
      if (!OnHost.hasOneUse() && !OnDevice.contains(Name))
        return createStringError("the device code lacks '" +
                                 readableName(Name) + "'");
      // nvcc warns of this, but its copy for the host has the initial value.
      if (Register == "__cudaRegisterVar" &&
          mayBeRead(OnHost, cast<GlobalVariable>(OnHost).isConstant()))
        return createStringError("the host reads the device's " +
                                 quotedName(OnHost));
    }
  return checkLinkedNames(M);
}

// clang declares another file's kernel as a function, which nvlink refuses.
static bool mayBeOthersKernel(const Function &F) {
  auto IsInVTable = [](const User *U) {
    return isa<ConstantArray>(U) && !U->user_empty() &&
           isa<ConstantStruct>(U->user_back());
  };
  return F.isDeclaration() && F.getReturnType()->isVoidTy() &&
         F.getCallingConv() != CallingConv::PTX_Kernel &&
         any_of(F.uses(), [&](const Use &U) {
           auto *Call = dyn_cast<CallBase>(U.getUser());
           return !(Call && Call->isCallee(&U)) && !IsInVTable(U.getUser());
         });
}

Error checkDevice(const Module &M, const PluginJob &Job) {
  for (const GlobalVariable &GV : M.globals())
    if (GV.getSection() == marker::PendingShared)
      return createStringError("the __shared__ variable " + quotedName(GV) +
                               " is initialized");
  if (!Job.IsRelocatable)
    return Error::success();
  for (const Function &F : M) {
    if (mayBeOthersKernel(F))
      return createStringError("device code takes the address of " +
                               quotedName(F) + ", which another file defines");
    if (F.isVarArg() && !F.isIntrinsic() && !F.hasLocalLinkage())
      return createStringError("nvcc passes the variable arguments of " +
                               quotedName(F) + " in another way");
  }
  return checkLinkedNames(M);
}

} // namespace nvptx_passes
