// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Fields come from a parameter's type. A union shows only one of its members,
// which is no harm: a test of some of its bytes is a test all the same.

#include "Compiler/Analysis/Memory/ParameterFields.h"

#include "Compiler/Analysis/Memory/AddressUses.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/DeviceModule.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include <set>

using namespace llvm;

namespace nvptx_passes {

static constexpr uint64_t MaxElements = 16, MaxFields = 256, WidestField = 16;

uint32_t ParameterField::bytes() const {
  return Parameter->getParent()->getDataLayout().getTypeStoreSize(Type);
}

static void addLeaves(const ParameterField &Whole, const DataLayout &Layout,
                      std::vector<ParameterField> &Leaves) {
  Type *Ty = Whole.Type;
  if (Ty->isPointerTy()
          ? is_contained({GenericSpace, GlobalSpace},
                         Ty->getPointerAddressSpace())
          : Ty->isIntegerTy() &&
                is_contained({1U, 8U, 16U, 32U, 64U}, Ty->getIntegerBitWidth()))
    return Leaves.push_back(Whole);
  auto *Struct = dyn_cast<StructType>(Ty);
  uint64_t Count = Struct ? Struct->getNumElements()
                   : Ty->isArrayTy()
                       ? std::min(Ty->getArrayNumElements(), MaxElements)
                       : 0;
  for (unsigned Index = 0; Index != Count && Leaves.size() < MaxFields;
       ++Index) {
    ParameterField Part = Whole;
    Part.Type = ExtractValueInst::getIndexedType(Ty, Index);
    Part.Offset += Struct
                       ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                       : Layout.getTypeAllocSize(Part.Type) * Index;
    Part.Indices.push_back(Index);
    Part.IsInArray |= !Struct;
    addLeaves(Part, Layout, Leaves);
  }
}

static bool mayRead(const AddressUses &Uses, const ParameterField &Field) {
  return Uses.Escapes || any_of(Uses.Reads, [&](const Use *Read) {
           auto *Load = dyn_cast<LoadInst>(Read->getUser());
           int64_t Start = 0;
           if (!Load || GetPointerBaseWithConstantOffset(
                            Read->get(), Start, Load->getDataLayout()) !=
                            Field.Parameter)
             return !Load || Field.IsInArray;
           int64_t Bytes =
               Load->getDataLayout().getTypeStoreSize(Load->getType());
           return Start < Field.Offset + Field.bytes() &&
                  Field.Offset < Start + Bytes;
         });
}

static bool mayExtract(const ParameterField &Field) {
  return any_of(Field.Parameter->users(), [&](const User *U) {
    auto *Part = dyn_cast<ExtractValueInst>(U);
    return !Part || ArrayRef(Field.Indices).take_front(Part->getNumIndices()) ==
                        Part->getIndices();
  });
}

std::vector<ParameterField> fieldsReadBy(Function &Kernel) {
  std::vector<ParameterField> Fields;
  for (Argument &Parameter : Kernel.args()) {
    Type *InMemory = Parameter.getParamByValType();
    std::vector<ParameterField> Leaves;
    addLeaves({&Parameter, 0, InMemory ? InMemory : Parameter.getType(), {}},
              Kernel.getDataLayout(), Leaves);
    AddressUses Uses = InMemory ? usesOfAddress(Parameter) : AddressUses();
    copy_if(Leaves, std::back_inserter(Fields),
            [&](const ParameterField &Field) {
              return InMemory ? mayRead(Uses, Field) : mayExtract(Field);
            });
  }
  return Fields;
}

static std::optional<FieldPlace> placeOf(Value *Pointer,
                                         const DataLayout &Layout) {
  Value *Object = getUnderlyingObject(Pointer);
  int64_t Offset = 0;
  auto *Load = dyn_cast<LoadInst>(Object);
  auto *Parameter =
      dyn_cast<Argument>(Load ? GetPointerBaseWithConstantOffset(
                                    Load->getPointerOperand(), Offset, Layout)
                              : Object);
  if (!Parameter || Parameter->hasByValAttr() != (Load != nullptr))
    return std::nullopt;
  return FieldPlace(Parameter->getArgNo(), Offset);
}

std::vector<FieldPlace> pointersWithNeighbours(Function &Kernel) {
  TargetLibraryInfoImpl Library(compat::tripleOf(*Kernel.getParent()));
  TargetLibraryInfo TLI(Library);
  AssumptionCache Assumptions(Kernel);
  DominatorTree Tree(Kernel);
  LoopInfo Loops(Tree);
  ScalarEvolution SE(Kernel, TLI, Assumptions, Tree, Loops);

  std::set<FieldPlace> Places;
  std::map<std::pair<FieldPlace, unsigned>, const SCEV *> Last;
  for (Instruction &I : instructions(Kernel)) {
    Value *Address = getLoadStorePointerOperand(&I);
    std::optional<FieldPlace> Place =
        Address && getLoadStoreAlignment(&I) < WidestField
            ? placeOf(Address, Kernel.getDataLayout())
            : std::nullopt;
    if (!Place)
      continue;
    const SCEV *Now = SE.getSCEV(Address),
               *Before = std::exchange(Last[{*Place, I.getOpcode()}], Now);
    if (!Before || Before == Now || Before->getType() != Now->getType())
      continue;
    if (std::optional<APInt> Gap = SE.computeConstantDifference(Now, Before);
        Gap && Gap->abs().ult(WidestField))
      Places.insert(*Place);
  }
  return {Places.begin(), Places.end()};
}

} // namespace nvptx_passes
