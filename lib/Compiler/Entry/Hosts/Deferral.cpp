// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Skipping the optional passes would not do: the inliner of always_inline
// functions is required, and would hide CUDA's built-ins from the rewrites.

#include "Compiler/Entry/Hosts/Deferral.h"

#include "Compiler/Analysis/Calls/Libdevice.h"
#include "Compiler/Entry/Hosts/CallbackPass.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Dwarf.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/IR/TextRecords.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptx_passes {

// Comdats and named metadata stay, and still refer to what has moved.
static void moveGlobalValues(Module &From, Module &To) {
  To.getFunctionList().splice(To.end(), From.getFunctionList());
  for (GlobalVariable &Variable : make_early_inc_range(From.globals())) {
    From.removeGlobalVariable(&Variable);
    To.insertGlobalVariable(&Variable);
  }
  for (GlobalAlias &Alias : make_early_inc_range(From.aliases())) {
    From.removeAlias(&Alias);
    To.insertAlias(&Alias);
  }
}

// The link keeps one file's copy of an inline function, with that file's fast
// math, level and repairs. clang would have inlined each file's own, so calls
// get a private copy. Its address and its static variables stay shared.
static void keepOwnInlineFunctions(Module &M) {
  SetVector<Function *> Kernels = kernelsOf(M);
  SmallVector<std::pair<Function *, Function *>> Copies;
  for (Function *F : to_vector(make_pointer_range(M))) {
    bool IsInline = F->hasLinkOnceODRLinkage() || F->hasWeakODRLinkage() ||
                    F->hasAvailableExternallyLinkage();
    if (!IsInline || F->use_empty() || F->hasFnAttribute(Attribute::NoInline) ||
        Kernels.contains(F))
      continue;
    Function *Own = F;
    if (!F->hasLinkOnceODRLinkage() || F->hasAddressTaken()) {
      ValueToValueMapTy Map;
      Own = CloneFunction(F, Map);
      Copies.emplace_back(F, Own);
    }
    Own->setLinkage(GlobalValue::InternalLinkage);
    Own->setComdat(nullptr);
  }
  for (auto [Shared, Own] : Copies)
    Shared->replaceUsesWithIf(Own, [](Use &U) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      return Call && Call->isCallee(&U);
    });
}

bool mustGenerateLast(const Module &M) {
  return emitsDwarf(M) || any_of(M, [](const Function &F) {
           return F.getName().starts_with("llvm.type.checked.load");
         });
}

// Each file has its own copies, and the link would number `__nv_exp` as
// `__nv_exp2`. After a dot, the number can be told from the name.
static void endLibdeviceNames(Module &M) {
  for (Function &F : M)
    if (F.hasLocalLinkage() && hasLibdeviceName(F))
      F.setName(F.getName() + ".");
}

void registerDeferringExtensionPoints(PassBuilder &PB,
                                      const std::shared_ptr<const Plan> &P) {
  auto Aside = std::make_shared<std::optional<Module>>();
  PB.registerOptimizerLastEPCallback([=](ModulePassManager &Passes, auto...) {
    Passes.addPass(CallbackPass([=](Module &M) {
      if (*Aside)
        moveGlobalValues(**Aside, M);
      Aside->reset();
    }));
  });
  registerExtensionPoints(PB, P, EarlyTuning::Off);
  PB.registerPipelineStartEPCallback([=](ModulePassManager &Passes,
                                         OptimizationLevel Level) {
    if (Optimizer{Level, {}, EarlyTuning::On}.tunesEarly(*P))
      Passes.addPass(CallbackPass([=](Module &M) {
        if (mustGenerateLast(M) || !M.ifunc_empty())
          return;
        addTextRecord(M, marker::Deferred, {utostr(compat::speedOf(Level))});
        keepOwnInlineFunctions(M);
        endLibdeviceNames(M);
        moveGlobalValues(M, Aside->emplace("", M.getContext()));
      }));
  });
}

std::optional<unsigned> takeDeferredLevel(Module &Linked) {
  std::optional<unsigned> Highest;
  for (auto [Level] : textRecords<1>(Linked, marker::Deferred))
    Highest = std::max(Highest.value_or(2), Level == "3" ? 3U : 2U);
  if (NamedMDNode *Records = Linked.getNamedMetadata(marker::Deferred))
    Records->eraseFromParent();
  return Highest;
}

} // namespace nvptx_passes
