// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// To ptxas, `.maxnreg` overrides launch bounds. So a cap is lowered to what the
// bounds allow, and a kernel with a cap of its own gets neither.

#include "Transforms/KernelBounds.h"

#include "Analysis/Costs.h"
#include "Analysis/Reach.h"
#include "Arch/Registers.h"
#include "IR/Compat.h"
#include "IR/Diagnostics.h"
#include "Transforms/Rewrites.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptx_passes {

static bool reachesCall(Function &Kernel, bool (*Matches)(const CallBase &)) {
  return any_of(functionsReachedFrom({&Kernel}), [&](Function *F) {
    return any_of(instructions(*F), [&](Instruction &I) {
      auto *Call = dyn_cast<CallBase>(&I);
      return Call && Matches(*Call);
    });
  });
}

static StringRef nameOrAssemblyOf(const CallBase &Call) {
  const Value *Callee = Call.getCalledOperand();
  auto *Asm = dyn_cast<InlineAsm>(Callee);
  return Asm ? StringRef(Asm->getAsmString()) : Callee->getName();
}

// Such a kernel counts on the very number that it starts with.
static bool movesRegisters(const CallBase &Call) {
  return nameOrAssemblyOf(Call).contains("setmaxnreg");
}

// One of these can have more operands than a cap leaves registers.
static bool isWideMatrixOperation(const CallBase &Call) {
  StringRef Text = nameOrAssemblyOf(Call);
  return Text.contains("wgmma.") || Text.contains("tcgen05.") ||
         (Text.contains("mma.") && Text.contains(".f64"));
}

// Under -fgpu-rdc ptxas compiles a helper once, for the lowest cap among its
// kernels.
static bool maySpillOnFixedStack(Function &Kernel) {
  SetVector<Function *> Bound = functionsReachedFrom({&Kernel});
  Bound.remove_if([](Function *F) { return F->isDeclaration(); });
  return mayHaveFixedStack(Bound.getArrayRef());
}

// In relocatable code, a callee that takes more than its kernel may is an
// error.
static bool callsCodeCompiledApart(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return callsUnknownCode(Call) ||
         (Callee && !Callee->isDeclaration() &&
          (!Callee->hasLocalLinkage() || Callee->hasAddressTaken()));
}

static const char *obstacleToAnyBound(Function &Kernel) {
  if (!compat::ReadsBoundsFromAttributes)
    return "that needs LLVM 21";
  if (Kernel.hasFnAttribute("nvvm.maxnreg") ||
      reachesCall(Kernel, movesRegisters))
    return "it sets its registers itself";
  if (reachesCall(Kernel, callsCodeCompiledApart))
    return "it calls code whose registers are not known";
  if (reachesCall(Kernel, isWideMatrixOperation))
    return "one of its matrix instructions may need more";
  if (maySpillOnFixedStack(Kernel))
    return "its stack, or that of a helper, is limited, and spills might "
           "overflow it";
  return nullptr;
}

static const char *obstacleToBlockBound(Function &Kernel) {
  return Kernel.hasFnAttribute("nvvm.maxntid") ||
                 Kernel.hasFnAttribute("nvvm.reqntid")
             ? "it has launch bounds"
             : obstacleToAnyBound(Kernel);
}

bool mayBeCapped(Function &Kernel) { return !obstacleToAnyBound(Kernel); }
bool mayBeBounded(Function &Kernel) { return !obstacleToBlockBound(Kernel); }

void applyBounds(Function &Kernel, KernelBounds Bounds, PTXTarget Target) {
  auto Set = [&](StringRef Attribute, const char *What, unsigned Bound,
                 const char *Obstacle) {
    if (Obstacle)
      return remarkMissed(TunePassName, "NotBounded", Kernel,
                          {named("Kernel", Kernel), " gets no bound on its ",
                           What, ": ", named("Reason", Obstacle)});
    Kernel.addFnAttr(Attribute, utostr(Bound));
    remark(TunePassName, "Bounded", Kernel,
           {named("Kernel", Kernel), " has at most ", named("Bound", Bound),
            " ", What});
  };
  if (Bounds.MaxBlock)
    Set("nvvm.maxntid", "threads", Bounds.MaxBlock,
        obstacleToBlockBound(Kernel));
  unsigned Threads = std::min<uint64_t>(blockBoundOf(Kernel), MaxBlockThreads);
  if (Bounds.Registers)
    Set("nvvm.maxnreg", "registers",
        std::max(MinRegisters,
                 std::min({Bounds.Registers, registerBudgetOf(Kernel),
                           registersForBlock(Target, Threads)})),
        obstacleToAnyBound(Kernel));
}

} // namespace nvptx_passes
