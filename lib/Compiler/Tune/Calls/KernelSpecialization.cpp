// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A kernel is often launched with the same sizes every time, and runs faster if
// they are constants. So it tests for them, and keeps its code for any other
// launch. All threads of a launch go the same way.
//
//   k(n) { B(n, blockDim.x); }
//
//   k(n) { if (n == 64 && blockDim.x == 256) B(64, 256);
//          else B(n, blockDim.x); }

#include "Compiler/Tune/Calls/KernelSpecialization.h"

#include "Compiler/Analysis/Calls/Reachability.h"
#include "Compiler/Analysis/Growth/Duplication.h"
#include "Compiler/Analysis/Memory/MemoryModel.h"
#include "Compiler/Analysis/Memory/ParameterFields.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/Rewrite/Tidy.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Scalar/AlignmentFromAssumptions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptx_passes {

/// The copy gets variables of its own, which constant indices may then move to
/// registers. Beyond this it shares them, so that the stack stays small.
static constexpr uint64_t MaxOwnStack = 1024;

namespace {
struct Dimension {
  Intrinsic::ID Size, Index;
};

/// A read of a by-value parameter that nothing can have changed yet.
struct FreshLoad {
  LoadInst *Load;
  FieldPlace Place;
};

/// Gives a kernel a second body, and then one test after another.
class Specializer {
public:
  explicit Specializer(Function &F);

  void testDimension(Dimension Which, uint32_t Size);
  void testValue(const ParameterField &Field, int64_t Number);
  void testAlignment(const ParameterField &Field, uint32_t Bytes);
  /// Enters the copy if all tests hold; \p Loads are of the general code.
  void finish(ArrayRef<FreshLoad> Loads);

private:
  void copyVariables();
  Value *read(const ParameterField &Field);
  void replaceInCopy(Value *Old, Value *New);
  SmallVector<Instruction *> readsInCopy(Intrinsic::ID Register) const;
  Value *knownValueOf(const FreshLoad &Fresh) const;

  Function &F;
  BasicBlock *General;
  /// One builds the guard, and the other the start of the copy.
  IRBuilder<> Test, Assume;
  SmallVector<Value *> Conditions;
  SetVector<BasicBlock *> Copies;
  ValueToValueMapTy Map;
  /// What the copy has in place of a parameter that is an aggregate.
  DenseMap<Argument *, Value *> Aggregates;
  std::map<FieldPlace, uint8_t> KnownBytes;
  std::map<FieldPlace, Value *> AlignedPointers;
};
} // namespace

static constexpr Dimension BlockDimensions[] = {
    {Intrinsic::nvvm_read_ptx_sreg_ntid_x, Intrinsic::nvvm_read_ptx_sreg_tid_x},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_y, Intrinsic::nvvm_read_ptx_sreg_tid_y},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_z,
     Intrinsic::nvvm_read_ptx_sreg_tid_z}};
static constexpr Dimension GridDimensions[] = {
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_x,
     Intrinsic::nvvm_read_ptx_sreg_ctaid_x},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
     Intrinsic::nvvm_read_ptx_sreg_ctaid_y},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_z,
     Intrinsic::nvvm_read_ptx_sreg_ctaid_z}};

// Leaves only the fixed variables in the entry block, and returns the rest.
static BasicBlock *splitEntry(Function &F) {
  BasicBlock &Entry = F.front();
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : Entry)
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca())
      Variables.push_back(Variable);
  BasicBlock *Rest = Entry.splitBasicBlock(Entry.begin(), "general");
  Entry.getTerminator()->eraseFromParent();
  for (AllocaInst *Variable : Variables)
    Variable->moveBefore(Entry, Entry.end());
  return Rest;
}

// A GPU clamps the amount of a shift, and neither a division by zero nor
// __builtin_clz(0) traps. Code such as `(1u << Bits) - 1` counts on that. Once
// Bits is 32, LLVM would take it for undefined, and drop what follows.
static void keepDefined(Instruction &I) {
  IRBuilder<> B(&I);
  if (is_contained({Intrinsic::ctlz, Intrinsic::cttz}, intrinsicOf(I))) {
    I.setOperand(1, B.getFalse());
    I.dropPoisonGeneratingAnnotations();
  }
  if ((!I.isShift() && !I.isIntDivRem()) || isa<Constant>(I.getOperand(1)))
    return;
  Type *Ty = I.getType();
  Value *Right = I.getOperand(1);
  Constant *Last = ConstantInt::get(Ty, Ty->getScalarSizeInBits() - 1);
  if (I.isIntDivRem()) {
    I.setOperand(1, B.CreateSelect(B.CreateIsNull(Right),
                                   ConstantInt::get(Ty, 1), Right));
  } else if (I.getOpcode() == Instruction::AShr) {
    I.setOperand(1, B.CreateSelect(B.CreateICmpULE(Right, Last), Right, Last));
  } else {
    Value *Fits = B.CreateICmpULE(Right, Last);
    I.replaceAllUsesWith(
        B.CreateSelect(Fits, B.Insert(I.clone()), Constant::getNullValue(Ty)));
  }
}

Specializer::Specializer(Function &F)
    : F(F), General(splitEntry(F)), Test(&F.front()), Assume(F.getContext()) {
  copyVariables();
  SmallVector<BasicBlock *> Body(make_pointer_range(drop_begin(F)));
  Assume.SetInsertPoint(BasicBlock::Create(F.getContext(), "specialized", &F));
  for (BasicBlock *BB : Body) {
    Copies.insert(CloneBasicBlock(BB, Map, "", &F));
    Map[BB] = Copies.back();
  }
  remapInstructionsInBlocks(Copies.getArrayRef(), Map);
  for (BasicBlock *BB : Copies)
    for_each(*BB, keepDefined);
}

void Specializer::copyVariables() {
  uint64_t Stack = 0;
  for (Instruction *Variable : to_vector(make_pointer_range(F.front()))) {
    std::optional<TypeSize> Bytes =
        cast<AllocaInst>(Variable)->getAllocationSize(F.getDataLayout());
    if (!Bytes || *Bytes > MaxOwnStack - Stack)
      continue;
    Stack += *Bytes;
    Map[Variable] = Test.Insert(Variable->clone());
  }
}

Value *Specializer::read(const ParameterField &Field) {
  Argument *Parameter = Field.Parameter;
  if (!Parameter->hasByValAttr())
    return Field.Indices.empty()
               ? Parameter
               : Test.CreateExtractValue(Parameter, Field.Indices);
  // What is said of a parameter that is never read would no longer hold.
  Parameter->removeAttr(Attribute::WriteOnly);
  Parameter->removeAttr(Attribute::ReadNone);
  // A bool takes a byte.
  return Test.CreateAlignedLoad(
      Field.Type->isPointerTy() ? Field.Type
                                : Test.getIntNTy(8 * Field.bytes()),
      Test.CreateInBoundsPtrAdd(Parameter, Test.getInt64(Field.Offset)),
      commonAlignment(Parameter->getParamAlign().valueOrOne(), Field.Offset));
}

void Specializer::replaceInCopy(Value *Old, Value *New) {
  Old->replaceUsesWithIf(New, [&](Use &U) {
    return Copies.contains(cast<Instruction>(U.getUser())->getParent());
  });
}

SmallVector<Instruction *>
Specializer::readsInCopy(Intrinsic::ID Register) const {
  SmallVector<Instruction *> Reads;
  for (BasicBlock *BB : Copies)
    for (Instruction &I : *BB)
      if (auto *Read = dyn_cast<IntrinsicInst>(&I);
          Read && Read->getIntrinsicID() == Register)
        Reads.push_back(Read);
  return Reads;
}

// The index gets an assumption and not a `range`, with which it could be moved
// out of the copy.
void Specializer::testDimension(Dimension Which, uint32_t Size) {
  Constant *Known = Test.getInt32(Size);
  Conditions.push_back(Test.CreateICmpEQ(
      Test.CreateIntrinsic(Known->getType(), Which.Size, {}), Known));
  for (Instruction *Read : readsInCopy(Which.Size))
    Read->replaceAllUsesWith(Known);
  SmallVector<Instruction *> Reads = readsInCopy(Which.Index);
  Value *Index = Test.getInt32(0);
  if (Size > 1 && !Reads.empty()) {
    Index = Assume.CreateIntrinsic(Known->getType(), Which.Index, {});
    Assume.CreateAssumption(Assume.CreateICmpULT(Index, Known));
  }
  for (Instruction *Read : Reads)
    Read->replaceAllUsesWith(Index);
}

void Specializer::testValue(const ParameterField &Field, int64_t Number) {
  Value *Given = read(Field);
  Constant *Known = ConstantInt::get(
      F.getContext(),
      APInt(64, Number).trunc(Given->getType()->getIntegerBitWidth()));
  Conditions.push_back(Test.CreateICmpEQ(Given, Known));
  Argument *Parameter = Field.Parameter;
  if (Parameter->hasByValAttr()) {
    for (uint32_t Byte = 0; Byte != Field.bytes(); ++Byte)
      KnownBytes[{Parameter->getArgNo(), Field.Offset + Byte}] =
          uint64_t(Number) >> 8 * Byte;
  } else if (Field.Indices.empty()) {
    replaceInCopy(Parameter, Known);
  } else {
    Value *&Whole = Aggregates.try_emplace(Parameter, Parameter).first->second;
    Value *Old = std::exchange(
        Whole, Assume.CreateInsertValue(Whole, Known, Field.Indices));
    replaceInCopy(Old, Whole);
  }
}

void Specializer::testAlignment(const ParameterField &Field, uint32_t Bytes) {
  Value *Pointer = AlignedPointers[Field.place()] = read(Field);
  if (Pointer == Field.Parameter)
    Field.Parameter->removeAttr(compat::CaptureAttribute);
  Conditions.push_back(Test.CreateIsNull(Test.CreateAnd(
      Test.CreatePtrToInt(Pointer, Test.getInt64Ty()), Bytes - 1)));
  Assume.CreateAlignmentAssumption(F.getDataLayout(), Pointer, Bytes);
}

// One load may cover several fields, or a part of one.
Value *Specializer::knownValueOf(const FreshLoad &Fresh) const {
  Type *Ty = Fresh.Load->getType();
  if (auto Found = AlignedPointers.find(Fresh.Place);
      Found != AlignedPointers.end() && Found->second->getType() == Ty)
    return Found->second;
  const DataLayout &Layout = F.getDataLayout();
  if (!Ty->isIntOrIntVectorTy() || Ty->getScalarSizeInBits() % 8 != 0)
    return nullptr;
  SmallVector<uint8_t> Bytes;
  for (FieldPlace Place = Fresh.Place;
       Bytes.size() != Layout.getTypeStoreSize(Ty); ++Place.second) {
    auto Found = KnownBytes.find(Place);
    if (Found == KnownBytes.end())
      return nullptr;
    Bytes.push_back(Found->second);
  }
  return ConstantFoldLoadFromConst(
      ConstantDataArray::get(F.getContext(), Bytes), Ty, Layout);
}

// LLVM would join the equal ends of both bodies, and lose what is known in the
// copy. So the copy ends with a fence while it is simplified, and afterwards
// with a mark that costs nothing.
static SyncScope::ID endScope(Function &F) {
  return F.getContext().getOrInsertSyncScopeID(marker::Specialized);
}

static void simplifyBothBodies(Function &F, RewriteContext &Context) {
  // LLVM keeps a list of a function's assumptions, and would miss the new ones.
  Context.FAM.clear(F, F.getName());
  simplifyAgain(F, Context);
  AlignmentFromAssumptionsPass().run(F, Context.FAM);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<FenceInst>(I) && getAtomicSyncScopeID(&I) == endScope(F)) {
      IRBuilder<> B(&I);
      B.CreateIntrinsic(B.getVoidTy(), Intrinsic::sideeffect, {});
      I.eraseFromParent();
    }
}

void Specializer::finish(ArrayRef<FreshLoad> Loads) {
  for (const FreshLoad &Fresh : Loads)
    if (Value *Known = knownValueOf(Fresh))
      replaceInCopy(Map[Fresh.Load], Known);
  Test.CreateCondBr(Test.CreateAnd(Conditions), Assume.GetInsertBlock(),
                    General);
  Assume.CreateBr(Copies.front());
  for (BasicBlock *BB : Copies)
    if (auto *Return = dyn_cast<ReturnInst>(BB->getTerminator());
        Return && !BB->getTerminatingMustTailCall())
      IRBuilder<>(Return).CreateFence(AtomicOrdering::Release, endScope(F));
}

static std::vector<FreshLoad> freshLoadsOf(Function &F,
                                           const MemoryModel &Memory) {
  std::vector<FreshLoad> Loads;
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    int64_t Offset = 0;
    auto *Parameter =
        Load && Load->isSimple()
            ? dyn_cast<Argument>(GetPointerBaseWithConstantOffset(
                  Load->getPointerOperand(), Offset, F.getDataLayout()))
            : nullptr;
    if (Parameter && Parameter->hasByValAttr() && isUInt<31>(Offset) &&
        Memory.readsInitialValue(*Load))
      Loads.push_back({Load, {Parameter->getArgNo(), Offset}});
  }
  return Loads;
}

static bool canHold(int64_t Number, Type *Ty) {
  return Ty->isIntegerTy() &&
         (isUIntN(Ty->getIntegerBitWidth(), Number) ||
          (!Ty->isIntegerTy(1) && isIntN(Ty->getIntegerBitWidth(), Number)));
}

using Fields = std::map<FieldPlace, ParameterField>;

// What a kernel does not have is neither tested nor assumed.
static LaunchGuard applicablePart(LaunchGuard Guard, const Fields &Read,
                                  const Function &F) {
  auto Keep = [&](auto &Tests, const char *Kind, auto Suits) {
    for (auto [Place, Number] : to_vector(Tests)) {
      auto Field = Read.find(Place);
      if (Field != Read.end() && Suits(Number, Field->second.Type))
        continue;
      Tests.erase(Place);
      remarkMissed(TunePassName, "NoSuchField", F,
                   {named("Kernel", F), " reads no ", Kind, " at parameter ",
                    named("Field", nameOf(Place))});
    }
  };
  Keep(Guard.Values, "integer that can have the given value", canHold);
  Keep(Guard.Alignments, "pointer",
       [](uint32_t, Type *Ty) { return Ty->isPointerTy(); });
  return Guard;
}

// The back end crashes on a texture or surface handle that is a constant.
static bool usesImageHandles(Function &Kernel) {
  return any_of(functionsReachedFrom({&Kernel}), [](const Function *F) {
    StringRef Name = F->getName();
    return Name.consume_front("llvm.nvvm.") &&
           is_contained(
               {"tex", "tld4", "txq", "suld", "sust", "suq", "istypep"},
               Name.split('.').first);
  });
}

SmallVector<Intrinsic::ID, 6> sizeRegisters() {
  return map_to_vector<6>(
      concat<const Dimension>(BlockDimensions, GridDimensions),
      [](Dimension Which) { return Which.Size; });
}

bool specializeFor(const LaunchGuard &Wanted, Function &F,
                   RewriteContext &Context) {
  if (F.hasFnAttribute(marker::Specialized))
    return false;
  if (const char *Obstacle =
          !canDuplicate(F) ? "its code cannot be copied"
          : usesImageHandles(F)
              ? "a texture or surface handle might become a constant"
          : Context.Stacks.isFixed(F)
              ? "a recursion, an indirect call or another file may share its "
                "stack, which is limited"
              : nullptr) {
    remarkMissed(TunePassName, "NotSpecialized", F,
                 {named("Kernel", F),
                  " is not specialised: ", named("Reason", Obstacle)});
    return false;
  }
  Fields Read;
  for (const ParameterField &Field : fieldsReadBy(F))
    Read.emplace(Field.place(), Field);
  LaunchGuard Guard = applicablePart(Wanted, Read, F);
  if (Guard.empty())
    return false;

  std::vector<FreshLoad> Loads = freshLoadsOf(F, MemoryModel(F, Context.FAM));
  Context.FAM.invalidate(F, PreservedAnalyses::none());
  Specializer Copy(F);
  for (auto [Which, Size] :
       zip(concat<const Dimension>(BlockDimensions, GridDimensions),
           concat<uint32_t>(Guard.Block, Guard.Grid)))
    if (Size)
      Copy.testDimension(Which, Size);
  for (auto [Place, Number] : Guard.Values)
    Copy.testValue(Read.at(Place), Number);
  for (auto [Place, Bytes] : Guard.Alignments)
    Copy.testAlignment(Read.at(Place), Bytes);
  Copy.finish(Loads);
  F.addFnAttr(marker::Specialized);
  remark(TunePassName, "Specialized", F,
         {named("Kernel", F), " has a copy for ",
          named("Guard", join(Guard.parameters(), ", "))});

  simplifyBothBodies(F, Context);
  return true;
}

bool specializeKernel(Function &F, RewriteContext &Context) {
  return Context.IsKernel && !Context.Choice.Guard.empty() &&
         specializeFor(Context.Choice.Guard, F, Context);
}

} // namespace nvptx_passes
