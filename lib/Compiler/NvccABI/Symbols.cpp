// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A kernel's stub on the host gets the kernel's own name, as with nvcc, so that
// one file can launch what another defines:
//
//   _Z20__device_stub__scalePf   ->   _Z5scalePf
//
// Code that both compilers instantiate is merged by name, which is right if one
// name means one thing. A lambda breaks that: each compiler numbers the lambdas
// of a function and lays out their captures in its own way. So what has a
// lambda in its name gets a tag, and is merged only with clang's copies. That
// is as sound as inlining it. Static variables keep their names, and stay one.

#include "Compiler/NvccABI/Symbols.h"

#include "Compiler/IR/Diagnostics.h"
#include "Compiler/NvccABI/Registration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral StubPrefix = "__device_stub__";
/// PTX allows no dot. The second is like clang's tag for a static kernel, which
/// tools know to leave out.
static constexpr StringLiteral HostTag = ".clang", DeviceTag = "__intern__0";

static bool namesLambda(StringRef Symbol) {
  return Symbol.contains("Ul") &&
         StringRef(demangle(Symbol)).contains("'lambda");
}

// A comdat that has another's name stays that of the whole group.
static void renameWithComdat(GlobalValue &Symbol, const Twine &Name) {
  const Comdat *Old = Symbol.getComdat();
  bool IsLeader = Old && Old->getName() == Symbol.getName();
  Symbol.setName(Name);
  if (IsLeader)
    for (GlobalObject *Member : to_vector(Old->getUsers()))
      Member->setComdat(
          Symbol.getParent()->getOrInsertComdat(Symbol.getName()));
}

static std::string meaningOf(StringRef Symbol) {
  std::string Text = demangle(Symbol);
  return join(split(Text, StubPrefix), "");
}

// A digit before the length of a name may belong to the name before it, so the
// demangler is the judge. Empty if it accepts no reading.
static std::string withoutStubPrefixes(StringRef Symbol) {
  auto [Before, After] = Symbol.split(StubPrefix);
  if (Before == Symbol || Before.empty())
    return (Before + After).str();
  for (size_t Digits = 2, Length = 0;
       Digits < Before.size() &&
       to_integer(Before.take_back(Digits), Length, 10);
       ++Digits) {
    std::string Shorter =
        (Before.drop_back(Digits) + Twine(Length - StubPrefix.size()) + After)
            .str();
    if (meaningOf(Shorter) == meaningOf(Symbol))
      return withoutStubPrefixes(Shorter);
  }
  return "";
}

// A template that has a kernel for an argument has the stub in its name too.
static Error renameStubs(Module &M) {
  for (GlobalValue &Symbol : M.global_values()) {
    if (!Symbol.getName().contains(StubPrefix))
      continue;
    std::string Name = withoutStubPrefixes(Symbol.getName());
    if (!Name.empty() && !M.getNamedValue(Name))
      renameWithComdat(Symbol, Name);
    else if (!Symbol.isDiscardableIfUnused())
      return createStringError("nvcc's name for " + quotedName(Symbol) +
                               " is not known");
  }
  return Error::success();
}

// clang lists what only the host uses of other files, for its own linker. A
// kernel is declared there as a function, which nvlink refuses.
static void forgetHostUses(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("__clang_gpu_used_external");
  if (!List)
    return;
  removeFromUsedLists(M, [&](Constant *C) { return C == List; });
  List->removeDeadConstantUsers();
  List->eraseFromParent();
  for (GlobalValue &Symbol : M.global_values())
    Symbol.removeDeadConstantUsers();
}

Error adaptHostSymbols(Module &M, const PluginJob &Job) {
  forgetHostUses(M);
  for (CallBase *Call : callsOf(M, "__cudaRegisterFunction")) {
    auto *Stub = dyn_cast<Function>(Call->getArgOperand(HostAddress));
    if (Stub && Job.HasStaticStubs && Stub->isWeakForLinker() &&
        !Stub->isDeclaration()) {
      Stub->setLinkage(GlobalValue::InternalLinkage);
      Stub->setComdat(nullptr);
    }
    StringRef Kernel;
    if (Job.IsRelocatable &&
        getConstantStringInfo(Call->getArgOperand(DeviceName), Kernel) &&
        namesLambda(Kernel)) {
      Value *Tagged =
          IRBuilder<>(Call).CreateGlobalString((Kernel + DeviceTag).str());
      Call->setArgOperand(DeviceAddress, Tagged);
      Call->setArgOperand(DeviceName, Tagged);
    }
  }
  // As with gcc. Otherwise a link would keep the guards of both compilers.
  for (GlobalVariable &Guard : M.globals())
    if (Guard.hasComdat() && Guard.getName().starts_with("_ZGV"))
      Guard.setComdat(M.getOrInsertComdat(Guard.getName()));
  if (Error E = renameStubs(M))
    return E;
  for (GlobalObject &Symbol : M.global_objects())
    if (Symbol.hasLinkOnceLinkage() &&
        (isa<Function>(Symbol) || Symbol.getName().starts_with("_ZTV")) &&
        namesLambda(Symbol.getName()))
      renameWithComdat(Symbol, Symbol.getName() + HostTag);
  return Error::success();
}

// A static variable gets a tag once clang has seen the host use it. Kernels
// that come before that use still have the plain name.
static void joinStaticVariables(Module &M) {
  for (GlobalVariable &Tagged : M.globals()) {
    auto [Name, Hash] = Tagged.getName().rsplit("__static__");
    if (GlobalVariable *Plain = M.getNamedGlobal(Name);
        !Hash.empty() && Plain && Plain->isDeclaration())
      Plain->replaceAllUsesWith(&Tagged);
  }
}

void adaptDeviceSymbols(Module &M, const PluginJob &Job) {
  if (!Job.IsRelocatable)
    return;
  forgetHostUses(M);
  joinStaticVariables(M);
  // nvcc has a vtable where it is used, and not with its key function.
  for (GlobalVariable &GV : M.globals())
    if (GV.hasAvailableExternallyLinkage() && GV.getName().starts_with("_ZTV"))
      GV.setLinkage(GlobalValue::LinkOnceODRLinkage);
  for (GlobalObject &Symbol : M.global_objects()) {
    auto *F = dyn_cast<Function>(&Symbol);
    bool IsKernel = F && !F->isDeclaration() &&
                    F->getCallingConv() == CallingConv::PTX_Kernel;
    if ((IsKernel || (Symbol.hasLinkOnceLinkage() &&
                      (F || Symbol.getName().starts_with("_ZTV")))) &&
        namesLambda(Symbol.getName()))
      renameWithComdat(Symbol, Symbol.getName() + DeviceTag);
  }
}

} // namespace nvptx_passes
