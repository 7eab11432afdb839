// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A pixel is loaded, changed in part and stored again. LLVM takes it apart and
// drops the store of the field that stayed, which turns one wide store into
// several narrow ones; later nobody may add it again. A vector stays whole.
//
//   memcpy(%pixel, %p, 4)        store (load <4 x i8> %p), %pixel
//   ...                     ->   ...
//   memcpy(%p, %pixel, 4)        store (load <4 x i8> %pixel), %p

#include "Compiler/Analysis/Memory/AddressUses.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "Compiler/Rewrite/SourceNotes.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
using namespace llvm;

namespace nvptx_passes {

// For a struct of equal numbers that one access can hold.
static FixedVectorType *vectorLike(Type *Ty) {
  while (Ty->isStructTy() && Ty->getStructNumElements() == 1)
    Ty = Ty->getStructElementType(0);
  if (!Ty->isAggregateType() || Ty->subtypes().empty() ||
      !all_equal(Ty->subtypes()))
    return nullptr;
  Type *Field = Ty->getContainedType(0);
  uint64_t Bits = Field->getPrimitiveSizeInBits().getKnownMinValue(),
           Count = Ty->isArrayTy() ? Ty->getArrayNumElements()
                                   : Ty->getStructNumElements();
  return (Field->isIntegerTy() || Field->isFloatingPointTy()) && Bits >= 8 &&
                 Count >= 4 && Count <= 16 &&
                 is_contained({32U, 64U, 128U}, Bits * Count)
             ? FixedVectorType::get(Field, Count)
             : nullptr;
}

// Triples of offset, size and type.
static MDNode *typeOfAllFields(const MemCpyInst &Copy) {
  MDNode *Fields = Copy.getMetadata(LLVMContext::MD_tbaa_struct);
  SmallVector<MDNode *> Types;
  for (unsigned I = 2; Fields && I < Fields->getNumOperands(); I += 3)
    Types.push_back(dyn_cast_or_null<MDNode>(Fields->getOperand(I)));
  return !Types.empty() && all_equal(Types) ? Types[0] : nullptr;
}

static void copyAsVector(MemCpyInst &Copy, Type *Vector, AllocaInst &Variable) {
  IRBuilder<> B(&Copy);
  LoadInst *Load = B.CreateAlignedLoad(Vector, Copy.getRawSource(),
                                       Copy.getSourceAlign().valueOrOne());
  Instruction *Store = B.CreateAlignedStore(Load, Copy.getRawDest(),
                                            Copy.getDestAlign().valueOrOne());
  (Copy.getRawDest() == &Variable ? Load : Store)
      ->setMetadata(LLVMContext::MD_tbaa, typeOfAllFields(Copy));
  Copy.eraseFromParent();
}

static bool keepWhole(AllocaInst &Variable) {
  FixedVectorType *Vector = vectorLike(Variable.getAllocatedType());
  if (!Vector || Variable.isArrayAllocation())
    return false;
  const DataLayout &DL = Variable.getDataLayout();
  uint64_t Bytes = DL.getTypeStoreSize(Vector);
  auto WholeCopy = [&](Use *U) -> MemCpyInst * {
    auto *Copy = dyn_cast<MemCpyInst>(U->getUser());
    auto *Length = Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
    if (!Length || *U != &Variable || Length->getValue() != Bytes ||
        Copy->isVolatile() || Copy->getDestAlign().valueOrOne() < Bytes ||
        Copy->getSourceAlign().valueOrOne() < Bytes)
      return nullptr;
    Value *Other = Copy->getArgOperand(1 - U->getOperandNo());
    return isa<AllocaInst>(getUnderlyingObject(Other)) ? nullptr : Copy;
  };

  AddressUses Uses = usesOfAddress(Variable);
  SmallVector<MemCpyInst *> In, Out;
  SmallSet<int64_t, 4> ChangedFields;
  bool IsIndexed = false;
  for (Use *U : Uses.Writes)
    if (MemCpyInst *Copy = WholeCopy(U))
      In.push_back(Copy);
    else if (int64_t Offset = 0;
             isa<StoreInst>(U->getUser()) &&
             GetPointerBaseWithConstantOffset(*U, Offset, DL) == &Variable)
      ChangedFields.insert(Offset);
    else if (isa<StoreInst>(U->getUser()))
      IsIndexed = true;
    else
      return false;
  for (Use *U : Uses.Reads)
    if (MemCpyInst *Copy = WholeCopy(U))
      Out.push_back(Copy);
  // One changed field is one store anyway.
  if (Uses.Escapes || In.empty() || Out.empty() ||
      (!IsIndexed && (ChangedFields.size() < 2 ||
                      ChangedFields.size() >= Vector->getNumElements())))
    return false;
  remark(TunePassName, "WholeUpdate", *Out[0],
         {"the struct", variableName(Variable), " in ",
          named("Function", *Variable.getFunction()), " is stored whole"});
  for (MemCpyInst *Copy : concat<MemCpyInst *>(In, Out))
    copyAsVector(*Copy, Vector, Variable);
  return true;
}

bool keepUpdatesWhole(Function &F, RewriteContext &) {
  bool Changed = false;
  for (Instruction &I : F.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Changed |= keepWhole(*Variable);
  return Changed;
}

} // namespace nvptx_passes
