// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end has no library to call. It stops at llvm.exp and its kin, and
// computes frem as x - trunc(x / y) * y, which is -32 for 1e9 and 3. They
// become the functions of libdevice that CUDA's own math calls.
//
//   call @llvm.exp.f32(%x)   ->   __nv_expf(%x), inlined
//
// The 16-bit types are computed as float, and vectors lane by lane.
//
// The intrinsics promise what the C library computes, and libdevice is CUDA's.
// Where fast-math flags allow the hardware's approximation, that stays.

#include "Compiler/IR/LinkLibdevice.h"
#include "Compiler/Repair/Repair.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptx_passes {

// The module's own function of a name may have been fitted to its callers, or
// be a front end's, and use the very operation.
static constexpr StringLiteral OwnCopy = ".library";

// The back end has an approximate instruction, which it uses if allowed to.
static bool isApproximatedInHardware(const Instruction &I, StringRef Name,
                                     const TargetMachine *TM) {
  if (I.getType()->getScalarSizeInBits() > 32)
    return Name == "fmod" && I.hasApproxFunc();
  // An older back end has no tanh, and asks more than the flag for the others.
  if (LLVM_VERSION_MAJOR < 22 &&
      (Name == "tanh" ||
       (is_contained({"sin", "cos"}, Name) &&
        !I.getFunction()->getFnAttribute("unsafe-fp-math").getValueAsBool())))
    return false;
  // libdevice's exp2f is that instruction, too.
  return Name == "exp2" ||
         (I.hasApproxFunc() &&
          (is_contained({"sin", "cos", "fmod"}, Name) ||
           (Name == "tanh" &&
            targetOf(*I.getFunction(), TM).hasApproximateTanh())));
}

// That of the double-precision function; empty if I needs none.
static StringRef libraryNameOf(const Instruction &I, const TargetMachine *TM) {
  static constexpr StringLiteral Names[] = {
      "acos", "asin",  "atan", "atan2", "cos",   "cosh",
      "exp",  "exp10", "exp2", "log",   "log10", "log2",
      "pow",  "powi",  "sin",  "sinh",  "tan",   "tanh"};
  if (!I.getType()->isFPOrFPVectorTy() ||
      I.getType()->getScalarSizeInBits() > 64 ||
      (I.getOpcode() != Instruction::FRem && !intrinsicOf(I)))
    return "";
  StringRef Name = intrinsicOf(I) ? operationOf(I) : "fmod";
  if (Name.consume_front("llvm.") && !is_contained(Names, Name))
    return "";
  // The back end multiplies out a constant power.
  if (Name == "powi" && isa<ConstantInt>(I.getOperand(1)) &&
      !I.getFunction()->hasOptSize())
    return "";
  return isApproximatedInHardware(I, Name, TM) ? "" : Name;
}

static Value *callLibrary(IRBuilderBase &B, StringRef Name,
                          ArrayRef<Value *> Operands,
                          SmallVectorImpl<CallInst *> &Calls) {
  Type *Given = Operands[0]->getType(),
       *Ty = Given->isDoubleTy() ? Given : B.getFloatTy();
  SmallVector<Value *, 2> Arguments;
  for (Value *Operand : Operands)
    Arguments.push_back(Operand->getType() == Given
                            ? B.CreateFPExt(Operand, Ty)
                            : B.CreateSExtOrTrunc(Operand, B.getInt32Ty()));
  Module &M = *B.GetInsertBlock()->getModule();
  std::string Symbol =
      ("__nv_" + Name + (Ty->isDoubleTy() ? "" : "f") + OwnCopy).str();
  Calls.push_back(B.CreateCall(
      M.getOrInsertFunction(Symbol, signatureFor(Ty, Arguments)), Arguments));
  return B.CreateFPTrunc(Calls.back(), Given);
}

static void inlineAll(ArrayRef<CallInst *> Calls) {
  SmallSetVector<Function *, 8> Callees;
  for (SmallVector<CallBase *> Work(Calls); !Work.empty();) {
    CallBase *Call = Work.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Call->isNoInline() ||
        Call->getFunction()->hasOptNone())
      continue;
    if (InlineFunctionInfo Info; InlineFunction(*Call, Info).isSuccess())
      append_range(Work, Info.InlinedCallSites);
    Callees.insert(Callee);
  }
  for (Function *Callee : Callees)
    if (Callee->use_empty() && Callee->hasLocalLinkage())
      Callee->eraseFromParent();
}

bool callMathLibrary(Module &M, ModuleContext &Context) {
  SmallVector<Instruction *> Needy;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (!F.isDeclarationForLinker() && !libraryNameOf(I, Context.TM).empty())
        Needy.push_back(&I);
  if (Needy.empty())
    return false;
  auto Library = readLibdevice(Context.Libdevice, M);
  if (!Library) {
    std::string Cause = toString(Library.takeError());
    for (Instruction *I : Needy)
      (Context.GeneratesCode ? reportError : reportWarning)(
          *I, operationOf(*I) + " needs libdevice: " + Cause);
    return false;
  }

  // The same holds for the copies of an earlier run.
  for (Function &F : M)
    if (F.hasLocalLinkage() && F.getName().ends_with(OwnCopy))
      F.setName(F.getName() + ".earlier");
  for (Function &F : **Library)
    if (F.getName().starts_with("__nv_"))
      F.setName(F.getName() + OwnCopy);
  SmallVector<CallInst *> Calls;
  auto Expand = [&](Instruction &I, IRBuilderBase &B) -> Value * {
    StringRef Name = libraryNameOf(I, Context.TM);
    if (Name.empty())
      return nullptr;
    return byLane(B, I.getType(), operandsOf(I), [&](ArrayRef<Value *> Lane) {
      return callLibrary(B, Name, Lane, Calls);
    });
  };
  for (Function &F : M)
    expandEach(F, "MathLibrary", " is computed by libdevice", Expand);
  DenseSet<Function *> Own;
  for (Function &F : M)
    if (!F.isDeclaration())
      Own.insert(&F);
  if (Error E = linkLibdevice(M, std::move(*Library)))
    M.getContext().emitError(toString(std::move(E)));
  for (Function &F : M)
    if (!F.isDeclaration() && !Own.contains(&F)) {
      roundSquareRoots(F);
      keepLibdeviceArithmetic(F);
    }
  inlineAll(Calls);
  return true;
}

} // namespace nvptx_passes
