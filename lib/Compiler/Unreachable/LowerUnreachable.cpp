// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM emits nothing for `unreachable`, so ptxas sees a fall-through edge that
// does not exist. Before Volta that can make a barrier divergent.
//
//   call void @fail()          call void @fail()
//   unreachable          ->    call void @llvm.trap()     (or exit)
//                              unreachable
//
// The best lowering of an empty dead end is no instruction at all:
//
//   br i1 %c, label %never, label %work   ->   br label %work
//
// To reach `unreachable` is undefined, so any ending is allowed there, and so
// is any other way for a branch that leads to it with no effect in between.

#include "nvptx-passes/LowerUnreachable.h"

#include "Compiler/IR/Compat.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/IR/TargetOf.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr const char *UnreachablePassName = "ptx-lower-unreachable";

namespace {
enum class Ending {
  Keep,
  Trap,
  Exit,
  /// The block has its `exit`; only the `unreachable` must go.
  AlreadyExits,
};
} // namespace

static bool isEmptyDeadEnd(const BasicBlock &BB) {
  return isa<UnreachableInst>(BB.getTerminator()) &&
         all_of(BB, [](const Instruction &I) {
           auto *Call = dyn_cast<CallBase>(&I);
           return isAssumeLikeIntrinsic(&I) ||
                  (!I.mayHaveSideEffects() && !(Call && Call->isConvergent()));
         });
}

// The destination with the most cases becomes the default, the last on a tie.
static void dropDestination(SwitchInst &Switch, BasicBlock &Dead) {
  SwitchInstProfUpdateWrapper Editor(Switch);
  auto DropCasesTo = [&](BasicBlock *Dest, bool KeepOneEdge) {
    for (auto Case = Switch.case_begin(); Case != Switch.case_end();) {
      if (Case->getCaseSuccessor() != Dest) {
        ++Case;
        continue;
      }
      if (!std::exchange(KeepOneEdge, false))
        Dest->removePredecessor(Switch.getParent(), /*KeepOneInputPHIs=*/true);
      Case = Editor.removeCase(Case);
    }
  };
  DropCasesTo(&Dead, /*KeepOneEdge=*/false);
  if (Switch.getDefaultDest() != &Dead)
    return;

  SmallMapVector<BasicBlock *, unsigned, 8> CaseCounts;
  for (auto Case : Switch.cases())
    ++CaseCounts[Case.getCaseSuccessor()];
  assert(!CaseCounts.empty() && "the switch has a live destination");
  BasicBlock *Default = max_element(reverse(CaseCounts), less_second())->first;
  Dead.removePredecessor(Switch.getParent(), /*KeepOneInputPHIs=*/true);
  Switch.setDefaultDest(Default);
  DropCasesTo(Default, /*KeepOneEdge=*/true);
}

static bool removeEdge(BasicBlock &From, BasicBlock &Dead) {
  Instruction *Terminator = From.getTerminator();
  if (!compat::isBranch(Terminator) && !isa<SwitchInst>(Terminator))
    return false;

  auto Live = find_if(successors(&From),
                      [&](BasicBlock *Next) { return Next != &Dead; });
  if (Live == succ_end(&From)) {
    changeToUnreachable(Terminator);
  } else if (auto *Switch = dyn_cast<SwitchInst>(Terminator)) {
    dropDestination(*Switch, Dead);
  } else {
    Value *Condition =
        cast<compat::ConditionalBranch>(Terminator)->getCondition();
    Dead.removePredecessor(&From, /*KeepOneInputPHIs=*/true);
    IRBuilder<>(Terminator)
        .CreateBr(*Live)
        ->copyMetadata(*Terminator, {LLVMContext::MD_loop});
    Terminator->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Condition);
  }
  return true;
}

static bool removeEdgesToEmptyDeadEnds(Function &F) {
  SetVector<BasicBlock *> DeadEnds;
  for (BasicBlock &BB : F)
    if (isEmptyDeadEnd(BB))
      DeadEnds.insert(&BB);

  bool Changed = false;
  for (size_t I = 0; I != DeadEnds.size(); ++I) {
    BasicBlock *Dead = DeadEnds[I];
    for (BasicBlock *From :
         SmallSetVector<BasicBlock *, 4>(pred_begin(Dead), pred_end(Dead))) {
      Changed |= removeEdge(*From, *Dead);
      if (isEmptyDeadEnd(*From))
        DeadEnds.insert(From);
    }
  }
  for (BasicBlock *Dead : DeadEnds)
    if (pred_empty(Dead) && !Dead->isEntryBlock()) {
      DeleteDeadBlock(Dead);
      Changed = true;
    }
  return Changed;
}

static bool isAsm(const CallInst &Call, StringRef Instruction) {
  auto *Asm = inlineAsmOf(Call);
  return Asm && StringRef(Asm->getAsmString()).trim(" \t\n;") == Instruction;
}

static bool isEmittedAsNoReturn(const CallInst &Call, PTXTarget Target) {
  const Function *Callee = Call.getCalledFunction();
  return Target.hasNoReturnDirective() && Callee && Callee->doesNotReturn() &&
         !Callee->isIntrinsic() && Callee->getReturnType()->isVoidTy();
}

static Ending chooseEnding(const UnreachableInst &End, UnreachableMode Mode,
                           PTXTarget Target) {
  auto *Last = dyn_cast_or_null<CallInst>(End.getPrevNode());
  if (Last) {
    // The back end prints llvm.trap as `trap; exit` where that is needed.
    if (Last->isNonContinuableTrap())
      return Ending::Keep;
    if (Last->getIntrinsicID() == Intrinsic::nvvm_exit || isAsm(*Last, "exit"))
      return Ending::AlreadyExits;
    if (isAsm(*Last, "trap"))
      return Target.trapEndsBlock() ? Ending::Keep : Ending::Exit;
  }
  if (Mode != UnreachableMode::Auto)
    return Mode == UnreachableMode::Trap ? Ending::Trap : Ending::Exit;
  if (!Target.trapEndsBlock())
    return Ending::Exit;
  if (Target.schedulesThreadsIndependently() && Last &&
      isEmittedAsNoReturn(*Last, Target))
    return Ending::Keep;
  return Ending::Trap;
}

static void applyEnding(UnreachableInst &End, Ending How) {
  assert(How != Ending::Keep && "nothing to apply");
  IRBuilder<> B(&End);
  if (How == Ending::Trap) {
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::trap, {});
    return;
  }
  if (How == Ending::Exit)
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::nvvm_exit, {});
  // The back end would add a second `exit` to an `unreachable` left here.
  Type *Result = End.getFunction()->getReturnType();
  B.CreateRet(Result->isVoidTy() ? nullptr : PoisonValue::get(Result));
  End.eraseFromParent();
}

// clang hides that a failed assert never returns, because of the very ptxas bug
// that this pass avoids.
static bool endPathsAtFailedAsserts(Function &F) {
  bool Changed = false;
  for (BasicBlock &BB : F) {
    auto Failure = find_if(BB, [](Instruction &I) {
      const Function *Callee =
          isa<CallInst>(I) ? cast<CallInst>(I).getCalledFunction() : nullptr;
      return Callee && Callee->isDeclaration() &&
             Callee->getName() == "__assertfail";
    });
    if (Failure == BB.end())
      continue;
    Instruction *Next = Failure->getNextNode();
    auto *Call = dyn_cast<CallInst>(Next);
    if (isa<UnreachableInst>(Next) || (Call && Call->doesNotReturn()))
      continue;
    changeToUnreachable(Next);
    Changed = true;
  }
  return Changed;
}

PreservedAnalyses LowerUnreachablePass::run(Function &F,
                                            FunctionAnalysisManager &) {
  if (!isDeviceModule(*F.getParent()))
    return PreservedAnalyses::all();

  RemarkScope Remarks;
  bool Changed = removeEdgesToEmptyDeadEnds(F);
  if (Changed)
    remark(UnreachablePassName, "RemovedEdges", F,
           {"removed the branches to empty unreachable code in ",
            named("Function", F)});

  PTXTarget Target = targetOf(F, TM, {Options.SM, Options.PTX});
  Changed |= !Target.hasNoSafeUnreachable() && endPathsAtFailedAsserts(F);
  for (BasicBlock &BB : F) {
    auto *End = dyn_cast<UnreachableInst>(BB.getTerminator());
    if (!End)
      continue;
    if (Target.hasNoSafeUnreachable() &&
        std::exchange(WarnedAbout, F.getParent()) != F.getParent())
      reportWarning(*End,
                    "for " + Target.str() +
                        ", ptxas may miscompile barriers near code that "
                        "never returns; use CUDA 11.5 (PTX 7.5) or later");

    Ending How = chooseEnding(*End, Options.Mode, Target);
    if (How == Ending::Keep)
      continue;
    remark(UnreachablePassName, "Ended", *End,
           {"ended a path in ", named("Function", F), " with ",
            named("Ending", How == Ending::Trap ? "trap" : "exit"), " for ",
            named("Target", Target.str())});
    applyEnding(*End, How);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

void LowerUnreachablePass::printPipeline(
    raw_ostream &OS, function_ref<StringRef(StringRef)>) const {
  static constexpr const char *Modes[] = {"auto", "trap", "exit"};
  OS << UnreachablePassName << '<' << Modes[static_cast<int>(Options.Mode)];
  if (Options.SM)
    OS << ";sm=" << Options.SM;
  if (Options.PTX)
    OS << ";ptx=" << Options.PTX;
  OS << '>';
}

} // namespace nvptx_passes
