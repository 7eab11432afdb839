// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM inlines libdevice before the operands of a call are known to be
// constants, and then nothing tells that two hundred instructions are pow. So
// the result of each call passes through a note, which `math` reads and
// removes.
//
//   %r = call @pow(%x, %y)   ->   %c = call @pow(%x, %y)
//                                 %r = call asm "mov" (%x, %y, %c)
//
// The function is inlined as ever, so sizes stay true for the inliner and the
// unroller. A note that nothing removes is a plain move.

#include "Compiler/Rewrite/Rewrites.h"
#include "Compiler/Tune/Math/MathCall.h"
#include "Compiler/Tune/Math/PureAsm.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral NoteTag = " // ptx-tune: result of ";

// Sees through the variable in which clang keeps a parameter.
static Value *storedValue(Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  auto *Slot = Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
  if (!Slot || !Slot->hasNUses(2) || !Load->isSimple())
    return V;
  for (User *U : Slot->users())
    if (auto *Store = dyn_cast<StoreInst>(U); Store && Store->comesBefore(Load))
      return Store->getValueOperand();
  return V;
}

// The call, if F is a wrapper that returns what a call with its own parameters
// does.
static CallInst *forwardedCall(Function &F) {
  if (F.size() != 1 || !F.hasLocalLinkage() ||
      !F.hasFnAttribute(Attribute::AlwaysInline))
    return nullptr;
  auto *Return = dyn_cast<ReturnInst>(F.front().getTerminator());
  auto *Call =
      Return ? dyn_cast_or_null<CallInst>(Return->getReturnValue()) : nullptr;
  if (!Call || Call->getFunctionType() != F.getFunctionType() || F.isVarArg())
    return nullptr;
  for (Argument &Parameter : F.args())
    if (storedValue(Call->getArgOperand(Parameter.getArgNo())) != &Parameter)
      return nullptr;
  return Call;
}

// A link numbers the second of two private functions with one name, so
// `__nv_exp2` beside `__nv_exp` may be another copy of that.
static bool mayBeRenumbered(const Function &F) {
  StringRef Stem = F.getName().rtrim("0123456789");
  return F.hasLocalLinkage() && Stem != F.getName() && !Stem.ends_with(".") &&
         F.getParent()->getFunction(Stem);
}

// A program may define a function of that name itself. libdevice's are always
// inlined, and lack the `noundef` that clang gives to parameters.
static const MathFunction *asLibraryFunction(const Function &F) {
  const MathFunction *Named =
      mathFunctionNamed(F.getName(), F.getFunctionType());
  if (!Named || F.isDeclaration())
    return Named;
  return F.hasFnAttribute(Attribute::AlwaysInline) &&
                 !F.hasParamAttribute(0, Attribute::NoUndef) &&
                 !mayBeRenumbered(F)
             ? Named
             : nullptr;
}

// The math function at the end of a chain of wrappers. Flags keeps what all
// calls on the way allow.
static Function *mathFunctionBehind(CallInst *Call, FastMathFlags &Flags) {
  constexpr unsigned LongestChain = 6;
  for (unsigned Depth = 0; Call && Depth != LongestChain; ++Depth) {
    Function *Callee = Call->getCalledFunction();
    if (!Callee || !Call->getType()->isFloatingPointTy() ||
        Call->isStrictFP() || Call->isMustTailCall())
      break;
    Flags &= Call->getFastMathFlags();
    if (asLibraryFunction(*Callee))
      return Callee;
    Call = forwardedCall(*Callee);
  }
  return nullptr;
}

static void addNote(CallInst &Call, StringRef Symbol, FastMathFlags Flags) {
  SmallVector<Value *> Operands(Call.args());
  Operands.push_back(&Call);
  IRBuilder<> B(Call.getNextNode());
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  B.setFastMathFlags(Flags);
  CallInst *Note = createPureAsm(
      B,
      "mov.f" + Twine(Call.getType()->getScalarSizeInBits()) + " $0, $" +
          Twine(Operands.size()) + ";" + NoteTag + Symbol,
      Operands);
  Call.replaceUsesWithIf(Note, [&](Use &U) { return U.getUser() != Note; });
}

bool noteMathCalls(Function &F, RewriteContext &Context) {
  if (Context.Now != Place::PipelineStart)
    return false;
  // libdevice relies on the very bits that its own functions give, so its calls
  // get no note.
  if (hasLibdeviceName(F))
    return approximateDivisions(F);
  Context.OnlyKeptNotes = true;
  CallInst *Forwarded = forwardedCall(F);
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || Call == Forwarded || Call->use_empty())
      continue;
    FastMathFlags Flags = FastMathFlags::getFast();
    if (Function *Callee = mathFunctionBehind(Call, Flags)) {
      addNote(*Call, Callee->getName(), Flags);
      Changed = true;
    }
  }
  return Changed;
}

std::optional<MathCall> asMathCall(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || !Call->getType()->isFloatingPointTy() || Call->arg_empty() ||
      Call->isStrictFP() || Call->isMustTailCall())
    return std::nullopt;
  FunctionType *Type = Call->getFunctionType();
  MathCall Found{nullptr, Call};
  if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
    Found.Computed = Call->getArgOperand(Call->arg_size() - 1);
    Found.Callee = mathFunctionNamed(
        StringRef(Asm->getAsmString()).split(NoteTag).second,
        FunctionType::get(Call->getType(), Type->params().drop_back(), false));
  } else if (Function *Callee = Call->getCalledFunction()) {
    Found.Callee = asLibraryFunction(*Callee);
  }
  return Found.Callee ? std::optional(Found) : std::nullopt;
}

} // namespace nvptx_passes
