// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Replaces a math function, inlined by now, where its note shows a shorter way.
//
//   pow(4.0, 3.0)   ->   64.0             sin(x) ... sin(x)   ->   once
//   pow(x, 2.0)     ->   x * x            expf(x), if afn     ->   ex2.approx
//
// Each form stays within the error that CUDA allows the function, or that the
// call's fast-math flags allow.

#include "Compiler/Analysis/Calls/Libdevice.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "Compiler/Rewrite/Tidy.h"
#include "Compiler/Tune/Math/MathCall.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"

using namespace llvm;

namespace nvptx_passes {

// Calls that are still as libdevice computes them, by function and operands.
using KeptCalls = DenseMap<std::tuple<const MathFunction *, Value *, Value *>,
                           SmallVector<CallInst *, 1>>;

static Value *earlierResult(const MathCall &C, KeptCalls &Kept,
                            const DominatorTree &DT) {
  auto &Alike =
      Kept[{C.Callee, C.operand(0), C.operand(C.Callee->arity() - 1)}];
  for (CallInst *Earlier : Alike)
    if (compat::flagsOf(*Earlier) == compat::flagsOf(*C.Call) &&
        DT.dominates(Earlier, C.Call))
      return Earlier;
  Alike.push_back(C.Call);
  return nullptr;
}

static Value *replacementFor(const MathCall &C, KeptCalls &Kept,
                             RewriteContext &Context) {
  Function &F = *C.Call->getFunction();
  auto Report = [&](StringRef Name, StringRef Outcome, Value *Result) {
    if (Result)
      remark(TunePassName, Name, *C.Call,
             {named("Callee", C.Callee->Name), " in ", named("Function", F),
              Outcome});
    return Result;
  };
  IRBuilder<> B(C.Call);
  if (Value *V = evaluate(C))
    return Report("ConstantMath", " is a constant", V);
  if (Value *V = expandPower(C, B))
    return Report("SimplePower", " takes a few instructions", V);
  if (Value *V = approximate(C, B, Context.Target))
    return Report("FastMath", " is approximated, as its flags allow", V);
  return Report(
      "RepeatedMath", " reuses an earlier result",
      earlierResult(C, Kept, Context.FAM.getResult<DominatorTreeAnalysis>(F)));
}

// So that the next call sees a constant too, as in exp(-log(2.0) / 3).
static void propagate(Instruction &From, Constant *Result) {
  SmallVector<std::pair<Instruction *, Constant *>> Known{{&From, Result}};
  while (!Known.empty()) {
    auto [I, Number] = Known.pop_back_val();
    SmallVector<User *> Users(I->users());
    I->replaceAllUsesWith(Number);
    for (User *U : Users)
      if (auto *Next = cast<Instruction>(U); !Next->use_empty())
        if (auto *Folded = dyn_cast_or_null<Constant>(
                simplifyInstruction(Next, From.getDataLayout())))
          Known.push_back({Next, Folded});
  }
}

// A call that is not inlined has the flags of its wrapper; only its note knows
// those of the place that called the wrapper.
static bool isLeftToNote(const MathCall &C) {
  return !C.Computed && any_of(C.Call->users(), [&](User *U) {
    std::optional<MathCall> Note = asMathCall(*cast<Instruction>(U));
    return Note && Note->Computed == C.Call;
  });
}

// libdevice's assembly is not known to return, so it would stay though nothing
// uses it, and with it all that decides whether it runs.
static void letUnusedAssemblyGo(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
          Asm && !Asm->hasSideEffects() && Call->doesNotAccessMemory() &&
          !Call->isConvergent())
        Call->addFnAttr(Attribute::WillReturn);
}

bool simplifyMathCalls(Function &F, RewriteContext &Context) {
  if (hasLibdeviceName(F))
    return false;
  SmallVector<CallInst *> Calls;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (std::optional<MathCall> C = asMathCall(I); C && !isLeftToNote(*C))
        Calls.push_back(C->Call);

  KeptCalls Kept;
  bool Replaced = false, HadNotes = false;
  for (CallInst *&Call : Calls) {
    Value *Result = replacementFor(*asMathCall(*Call), Kept, Context);
    if (!Result)
      continue;
    if (auto *Number = dyn_cast<Constant>(Result))
      propagate(*Call, Number);
    Call->replaceAllUsesWith(Result);
    std::exchange(Call, nullptr)->eraseFromParent();
    Replaced = true;
  }
  for (CallInst *Call : Calls)
    if (Value *Computed = Call ? asMathCall(*Call)->Computed : nullptr) {
      Call->replaceAllUsesWith(Computed);
      Call->eraseFromParent();
      HadNotes = true;
    }
  if (Replaced) {
    // What is left of a function has branches, and perhaps a local array.
    letUnusedAssemblyGo(F);
    FunctionPassManager Passes;
    Passes.addPass(ADCEPass());
    Passes.addPass(DSEPass());
    Passes.addPass(ADCEPass());
    Context.FAM.invalidate(F, PreservedAnalyses::none());
    Passes.run(F, Context.FAM);
    tidy(F, Context);
  }
  Context.OnlyKeptNotes = !Replaced;
  return Replaced || HadNotes;
}

} // namespace nvptx_passes
