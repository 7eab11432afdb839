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
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace nvptx_passes {

// The compilers write some expressions in a signature differently. For
// std::is_integral<T>::value, clang has sr3std11is_... and gcc srSt11is_...;
// in N * sizeof(float), clang has the size; and nullptr is LDnE or LDn0E.
// Two letters that may be any other two are part of a name.
static bool hasDoubtfulExpression(StringRef Symbol) {
  static const Regex Start("sr[0-9]|LDn|X(pl|mi|ml|dv|rm|ls|rs|an|or|eo|eq|ne|"
                           "lt|gt|le|ge|aa|oo|qu|nt|az|at|u[0-9])");
  SmallVector<StringRef> Match;
  if (!Symbol.starts_with("_Z"))
    return false;
  for (StringRef Rest = Symbol; Start.match(Rest, &Match);
       Rest = Rest.drop_front(Match[0].end() - Rest.begin())) {
    std::string Other =
        Symbol.str().replace(Match[0].begin() - Symbol.begin(), 2, "zz");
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
    if (IsLinked && !IsKernel && hasDoubtfulExpression(Symbol.getName()))
      return createStringError("gcc and nvcc may have another symbol for " +
                               quotedName(Symbol));
  }
  return Error::success();
}

static bool callsRuntime(const User &U) {
  static const Regex Name("^(_ZL?[0-9]+)?(__)?cuda[A-Z]");
  auto *Call = dyn_cast<CallBase>(&U);
  return Call && Name.match(Call->getCalledOperand()->getName());
}

// The address of a constant one may go to the runtime, and nowhere else.
static bool mayBeRead(const Value &Address, bool IsConstant) {
  return any_of(Address.users(), [&](const User *U) {
    if (isa<GEPOperator>(U))
      return mayBeRead(*U, IsConstant);
    return isa<LoadInst, MemTransferInst>(U) ||
           (IsConstant && isa<Instruction>(U) && !callsRuntime(*U));
  });
}

// gcc goes by the size alone.
static bool isUnalignedAtomic(const Instruction &I) {
  auto IsUnaligned = [&](Align Known, const Value *Accessed) {
    return Known < I.getDataLayout().getTypeStoreSize(Accessed->getType());
  };
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return IsUnaligned(Exchange->getAlign(), Exchange->getNewValOperand());
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return IsUnaligned(Update->getAlign(), Update);
  return I.isAtomic() && isa<LoadInst, StoreInst>(I) &&
         IsUnaligned(getLoadStoreAlignment(&I),
                     isa<LoadInst>(I) ? &I : I.getOperand(0));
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
  for (const Function &F : M)
    if (any_of(instructions(F), isUnalignedAtomic))
      return createStringError("clang needs libatomic for " + quotedName(F));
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
