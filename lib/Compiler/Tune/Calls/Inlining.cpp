// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A call is dear on a GPU: what is passed by address must live in local memory,
// pointers lose their space, and the caller's registers are saved. LLVM still
// leaves a large callee out of line. This inlines what it left, within a budget
// for the caller's growth.
//
//   float a[8]; fill(a);   ->   the body of fill, with a in registers
//
// LLVM's inliner does the work. Code that must stay single is not copied, and a
// frame on a limited stack does not grow.

#include "Compiler/Analysis/Calls/Reachability.h"
#include "Compiler/Analysis/Growth/Costs.h"
#include "Compiler/Analysis/Growth/Duplication.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "Compiler/Rewrite/Tidy.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr unsigned DiscountForLocals = 8;

// Null also where the user, or libdevice, wants a call.
static Function *calleeToInline(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Call.isNoInline() || Callee->hasOptNone() ||
      Call.hasFnAttr(Attribute::Cold) || Callee->doesNotReturn() ||
      Callee->getCallingConv() != Call.getCallingConv() ||
      Callee->getCallingConv() == CallingConv::PTX_Kernel)
    return nullptr;
  return AttributeFuncs::areInlineCompatible(*Call.getFunction(), *Callee)
             ? Callee
             : nullptr;
}

// Such a callee is mostly a lambda's caller. It shrinks once it sees what was
// captured, and as a call it keeps all of that in memory.
static bool takesLocalVariable(const CallBase *Call) {
  return any_of(Call->args(), [](const Value *Argument) {
    return isa<AllocaInst>(getUnderlyingObject(Argument));
  });
}

bool inlineLargeCallees(Function &F, RewriteContext &Context) {
  if (F.hasOptSize() ||
      (F.isDiscardableIfUnused() && F.use_empty() && !Context.IsKernel))
    return false;
  MapVector<Function *, SmallVector<CallBase *>> Pending;
  auto Consider = [&](Instruction &I) {
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = calleeToInline(*Call))
        Pending[Callee].push_back(Call);
  };
  for_each(instructions(F), Consider);

  bool HasFixedStack = !Pending.empty() && Context.Stacks.isFixed(F);
  bool Changed = false;
  // All calls of a callee or none: one that stays keeps its arguments in
  // memory.
  while (!Pending.empty()) {
    auto [Callee, Calls] = Pending.front();
    Pending.erase(Pending.begin());
    bool IsLastUse =
        Callee->isDiscardableIfUnused() && Callee->hasNUses(Calls.size());
    uint64_t Added = costOf(*Callee) * (Calls.size() - IsLastUse);
    if (all_of(Calls, takesLocalVariable))
      Added /= DiscountForLocals;
    const char *Obstacle =
        HasFixedStack ? "a recursion, an indirect call or another file may "
                        "share its stack, which is limited"
        : !isInlineViable(*Callee).isSuccess() || !canDuplicate(*Callee)
            ? "it cannot be copied"
        : !Context.Growth.spend(*Calls[0], Added)
            ? "it would add too much code; __forceinline__ overrides that"
            : nullptr;
    if (Obstacle) {
      remarkMissed(TunePassName, "NotInlined", *Calls[0],
                   {named("Callee", *Callee), " stays a call in ",
                    named("Function", F), ": ", named("Reason", Obstacle)});
      continue;
    }
    for (CallBase *Call : Calls) {
      remark(TunePassName, "Inlined", *Call,
             {"inlined ", named("Callee", *Callee), " into ",
              named("Function", F)});
      InlineFunctionInfo Info;
      if (!InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
        continue;
      Changed = true;
      for (CallBase *Inner : Info.InlinedCallSites)
        Consider(*Inner);
    }
  }
  if (Changed)
    simplifyAgain(F, Context);
  return Changed;
}

} // namespace nvptx_passes
