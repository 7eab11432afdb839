// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function that stays out of line sees only generic pointers. Here it learns
// from its callers where each one points and whether that memory is ever
// written, and it borrows a by-value struct that it only reads. Callers that
// differ get a copy each. The types stay as they are.
//
//   call @blur(cast @tile, %weights)   ->   @blur(shared %t, global %w)
//
// A function is changed in place only if all its calls are known. A struct is
// borrowed only if nothing can write the original during the call.

#include "Compiler/Analysis/Growth/Duplication.h"
#include "Compiler/Analysis/Memory/AddressSpaces.h"
#include "Compiler/Analysis/Memory/AddressUses.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Rewrite/KernelChoices.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <map>
using namespace llvm;

namespace nvptx_passes {

static constexpr unsigned MostInstructionsCopied = 8000;
// A smaller struct is passed in registers, unless its address is needed.
static constexpr uint64_t SmallestBorrowed = 128;

namespace {

/// What a call knows of an argument, and its callee does not yet.
struct News {
  unsigned Space = GenericSpace;
  bool NeverWritten = false, Borrowed = false;

  auto key() const { return std::tie(Space, NeverWritten, Borrowed); }
  bool operator<(const News &Other) const { return key() < Other.key(); }
  bool any() const { return Space || NeverWritten || Borrowed; }
};

using Signature = std::vector<News>;

} // namespace

static bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::PTX_Kernel;
}

static bool wouldBorrow(Argument &Param) {
  AddressUses Uses = usesOfAddress(Param);
  // A cast says that the struct is on the stack, and the original may not be.
  return Uses.onlyReads() && !Uses.IsTested &&
         none_of(Uses.Derived, IsaPred<AddrSpaceCastInst>) &&
         (Param.getPassPointeeByValueCopySize(
              Param.getParent()->getDataLayout()) >= SmallestBorrowed ||
          any_of(Uses.Derived, [](Instruction *I) {
            auto *GEP = dyn_cast<GetElementPtrInst>(I);
            return !GEP || !GEP->hasAllConstantIndices();
          }));
}

// Only if nothing can change the original while the call runs.
static bool canLend(CallInst &Call, Argument &Param) {
  unsigned Index = Param.getArgNo();
  Value *Object = getUnderlyingObject(Call.getArgOperand(Index));
  auto *Own = dyn_cast<Argument>(Object);
  if ((!isa<AllocaInst>(Object) && !(Own && Own->hasByValAttr())) ||
      !Param.getParamAlign() ||
      Call.getParamAlign(Index).valueOrOne() < *Param.getParamAlign())
    return false;
  AddressUses Uses = usesOfAddress(*Object);
  return !Uses.Escapes &&
         none_of(Uses.Writes, [&](Use *U) { return U->getUser() == &Call; });
}

static News newsFor(Argument &Param, CallInst &Call) {
  News Told;
  if (Param.hasByValAttr()) {
    Told.Borrowed = wouldBorrow(Param) && canLend(Call, Param);
    if (!Told.Borrowed)
      return Told;
  }
  Value *Given = Call.getArgOperand(Param.getArgNo());
  bool InKernel = isKernel(*Call.getFunction());
  unsigned Space = provenSpaceOf(Given, InKernel);
  if (recordedSpace(Param) == GenericSpace &&
      is_contained({GlobalSpace, SharedSpace, ConstSpace, LocalSpace}, Space))
    Told.Space = Space;
  Told.NeverWritten =
      Space == GlobalSpace && !isNeverWritten(Param, /*InKernel=*/false) &&
      all_of(sourcesOf(Given), [&](const Value *Source) {
        auto *Outer = dyn_cast<Argument>(Source);
        return Outer &&
               isNeverWritten(*Call.getFunction()->getArg(Outer->getArgNo()),
                              InKernel);
      });
  return Told;
}

static void tell(Function &Callee, const Signature &Told,
                 ArrayRef<CallInst *> Calls) {
  for (auto [Param, About] : zip(Callee.args(), Told)) {
    if (About.Space)
      recordSpace(Param, About.Space);
    if (About.NeverWritten)
      recordNeverWritten(Param);
    if (!About.Borrowed)
      continue;
    Param.removeAttr(Attribute::ByVal);
    Callee.setMemoryEffects(Callee.getMemoryEffects() |
                            MemoryEffects::argMemOnly(ModRefInfo::Ref));
    for (CallInst *Call : Calls) {
      Call->removeParamAttr(Param.getArgNo(), Attribute::ByVal);
      Call->removeFnAttr(Attribute::Memory);
      Call->setTailCall(false);
    }
  }
  for (CallInst *Call : Calls)
    Call->setCalledFunction(&Callee);
  remark(TunePassName, "KnownArguments", *Calls[0],
         {named("Function", Callee), " now knows where its arguments point"});
}

static SmallVector<CallBase *> callsOf(Function &Callee, Function &In) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(In))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->getCalledFunction() == &Callee)
      Calls.push_back(Call);
  return Calls;
}

static Function &copyToSpecialize(Function &F) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  for (CallBase *Call : callsOf(F, /*In=*/*Copy))
    Call->setCalledFunction(Copy);
  return *Copy;
}

static bool specialize(Function &Callee, RewriteContext &Context) {
  SmallVector<CallBase *> OwnCalls = callsOf(Callee, /*In=*/Callee);
  // A fact survives recursion if the pointer is handed on in its place.
  auto IsOpen = [&](Argument &Param) {
    return Param.getType() == PointerType::get(Param.getContext(), 0) &&
           !Param.use_empty() && all_of(OwnCalls, [&](CallBase *Call) {
             return !Param.hasByValAttr() &&
                    sourcesOf(Call->getArgOperand(Param.getArgNo())) ==
                        SmallVector<const Value *>{&Param};
           });
  };
  if (none_of(Callee.args(), IsOpen))
    return false;
  // The calls of a kernel that has opted out stay as they are.
  RewriteSet This = rewriteNamed("callees");
  DenseMap<Function *, FunctionChoice> Wanted =
      choicesByFunction(*Callee.getParent(), This);
  MapVector<Signature, SmallVector<CallInst *>, std::map<Signature, unsigned>>
      Groups;
  for (Use &U : Callee.uses()) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getCalledFunction() != &Callee ||
        Call->isMustTailCall() || Call->getFunction() == &Callee ||
        Call->getFunction()->hasOptNone() ||
        (Wanted[Call->getFunction()].Rewrites & This).none())
      continue;
    Signature Told;
    for (Argument &Param : Callee.args())
      Told.push_back(IsOpen(Param) ? newsFor(Param, *Call) : News());
    if (any_of(Told, [](const News &About) { return About.any(); }))
      Groups[Told].push_back(Call);
  }
  bool Changed = false;
  bool MayCopy =
      Groups.size() * Callee.getInstructionCount() <= MostInstructionsCopied &&
      canDuplicate(Callee);
  for (auto &[Told, Calls] : Groups) {
    bool AreAll = Callee.hasLocalLinkage() &&
                  Callee.hasNUses(Calls.size() + OwnCalls.size()) &&
                  !Context.NamedInAssembly().mayName(Callee);
    if (!AreAll && !MayCopy) {
      remarkMissed(TunePassName, "GenericCallee", *Calls[0],
                   {named("Function", Callee),
                    " keeps generic pointers: it has other callers, and is not "
                    "copied"});
      continue;
    }
    tell(AreAll ? Callee : copyToSpecialize(Callee), Told, Calls);
    Changed = true;
  }
  return Changed;
}

static SmallSetVector<Function *, 8> calleesOf(Function &F) {
  SmallSetVector<Function *, 8> Callees;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && Callee != &F && !Callee->isDeclaration())
        Callees.insert(Callee);
  return Callees;
}

// Callers come before their callees. Functions that call each other, and those
// that they call, never get their turn.
static SmallVector<Function *> topDownFrom(Function &Root) {
  DenseMap<Function *, unsigned> CallersLeft{{&Root, 0}};
  for (SmallVector<Function *> Work{&Root}; !Work.empty();)
    for (Function *Callee : calleesOf(*Work.pop_back_val())) {
      if (!CallersLeft.contains(Callee))
        Work.push_back(Callee);
      ++CallersLeft[Callee];
    }
  SmallVector<Function *> Order;
  if (CallersLeft[&Root] == 0)
    Order.push_back(&Root);
  for (size_t I = 0; I != Order.size(); ++I)
    for (Function *Callee : calleesOf(*Order[I]))
      if (--CallersLeft[Callee] == 0)
        Order.push_back(Callee);
  return Order;
}

bool specializeCallees(Function &F, RewriteContext &Context) {
  if (!Context.IsKernel && F.hasLocalLinkage() && !F.hasAddressTaken())
    return false;
  bool Changed = false;
  for (Function *Callee : topDownFrom(F))
    if (Callee != &F && !isKernel(*Callee) && !Callee->isInterposable() &&
        !Callee->hasOptNone() && !Callee->isVarArg() &&
        Context.Settled.insert(Callee).second && specialize(*Callee, Context)) {
      Context.FAM.invalidate(*Callee, PreservedAnalyses::none());
      Context.Settled.clear();
      Changed = true;
    }
  // Callers other than F have changed too.
  if (Changed)
    for (Function &Other : *F.getParent())
      Context.FAM.invalidate(Other, PreservedAnalyses::none());
  return Changed;
}

} // namespace nvptx_passes
