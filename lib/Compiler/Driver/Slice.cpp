// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A kernel's code depends on what it uses, and on all other users of those
// symbols that are private to the module. LLVM folds the loads of a private
// variable that nobody writes, fits a private function to its callers, and
// favours inlining its last call. It does none of that for a symbol that other
// modules can see.

#include "Compiler/Driver/Slice.h"

#include "Compiler/Analysis/Calls/AssemblyNames.h"
#include "Compiler/Analysis/Calls/Reachability.h"
#include "Compiler/IR/InstructionUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptx_passes {

using Globals = SetVector<GlobalValue *>;

static void addOperands(User &U, Globals &Needed, DenseSet<Constant *> &Seen) {
  for (Value *Operand : U.operands())
    if (auto *GV = dyn_cast_or_null<GlobalValue>(Operand))
      Needed.insert(GV);
    else if (auto *C = dyn_cast_or_null<Constant>(Operand);
             C && C->getNumOperands() && Seen.insert(C).second)
      addOperands(*C, Needed, Seen);
}

// Whoever uses a user decides whether that stays, and what it is called with.
static void addUsers(Value &V, Globals &Needed, DenseSet<Value *> &Seen) {
  SmallVector<Value *> Pending{&V};
  while (!Pending.empty())
    for (Value *U : Pending.pop_back_val()->users()) {
      if (auto *I = dyn_cast<Instruction>(U))
        U = I->getFunction();
      // llvm.used and its kin mention symbols that have nothing else in common.
      auto *GV = dyn_cast<GlobalValue>(U);
      if ((GV && GV->hasAppendingLinkage()) || !Seen.insert(U).second)
        continue;
      if (GV)
        Needed.insert(GV);
      Pending.push_back(U);
    }
}

// Counts the instructions of F and its callees off Room. A loop may be unrolled
// to any size.
static bool fitsIn(const Function &F, int &Room) {
  Room -= int(F.getInstructionCount());
  return Room >= 0 && !hasLoops(&F) &&
         all_of(instructions(F), [&](const Instruction &I) {
           auto *Call = dyn_cast<CallBase>(&I);
           const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
           return !Callee || fitsIn(*Callee, Room);
         });
}

// CUDA's headers are full of private wrappers, which every call inlines.
static bool isWrapper(const Function &F) {
  constexpr int MostInstructions = 64;
  int Room = MostInstructions;
  return (F.hasFnAttribute(Attribute::AlwaysInline) || fitsIn(F, Room)) &&
         all_of(F.uses(), [](const Use &U) {
           auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && Call->isCallee(&U) && !Call->isNoInline();
         });
}

static bool dependsOnItsUsers(const GlobalValue &GV, bool WillBeOptimized) {
  auto *F = dyn_cast<Function>(&GV);
  auto *Variable = dyn_cast<GlobalVariable>(&GV);
  return GV.hasLocalLinkage() && !(WillBeOptimized && F && isWrapper(*F)) &&
         !(Variable && Variable->isConstant());
}

// A cast of the callee, too, makes a call through a pointer in PTX.
static bool mayCallThroughPointer(const CallBase &Call) {
  InlineAsm *Asm = inlineAsmOf(Call);
  return Asm ? StringRef(Asm->getAsmString()).contains("call")
             : !Call.getCalledFunction();
}

bool sliceModule(Module &M, ArrayRef<StringRef> Names, bool WillBeOptimized) {
  // These are uses that the IR does not show.
  AssemblyNames InAssembly(M);
  if (!functionsWithCall(M, mayCallThroughPointer).empty() ||
      any_of(M.global_values(), [&](GlobalValue &GV) {
        return !GV.isDeclaration() && InAssembly.mayName(GV);
      }))
    return false;

  Globals Needed;
  for (StringRef Name : Names)
    if (Function *F = M.getFunction(Name))
      Needed.insert(F);
  DenseSet<Constant *> SeenConstants;
  DenseSet<Value *> SeenUsers;
  for (size_t Next = 0; Next != Needed.size(); ++Next) {
    GlobalValue &GV = *Needed[Next];
    addOperands(GV, Needed, SeenConstants);
    if (auto *F = dyn_cast<Function>(&GV))
      for (Instruction &I : instructions(*F))
        addOperands(I, Needed, SeenConstants);
    if (dependsOnItsUsers(GV, WillBeOptimized))
      addUsers(GV, Needed, SeenUsers);
  }

  SmallVector<Function *> Others;
  for (Function &F : M)
    if (!F.isDeclaration() && !Needed.contains(&F))
      Others.push_back(&F);
  for (Function *F : Others)
    F->dropAllReferences();
  for (Function *F : Others)
    if (F->use_empty())
      F->eraseFromParent();
    else // A variable still holds its address.
      new UnreachableInst(M.getContext(),
                          BasicBlock::Create(M.getContext(), "", F));
  return !Others.empty();
}

} // namespace nvptx_passes
