// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `min(a, b)` returns a reference. If the values are structs, LLVM goes on to
// choose between their addresses, and both must stay in local memory. A load
// from such a choice becomes a load from each variable, and a choice between
// the values. LLVM's SROA then moves the variables to registers.
//
//   %p = select %c, %a, %b        %which = select %c, 0, 1
//   ...                      ->   ...
//   load %p                       select (%which == 0), load %a, load %b
//
// The new loads are where the old one was, so they see the same stores. Each is
// within its variable, and one outside the variable's lifetime is poison that
// the select does not choose.

#include "Compiler/Analysis/Memory/AddressUses.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/FunctionUtils.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "Compiler/Rewrite/Tidy.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr unsigned MaxPlaces = 16, MaxLocalChoices = 64,
                          MaxCopyBytes = 64;

namespace {

/// A pointer and a constant offset from it.
using Offset = std::pair<Value *, int64_t>;

/// The places in local variables that a pointer may point to.
class Places {
public:
  /// Nothing if there may be others.
  static std::optional<Places> of(Value *Pointer, const DataLayout &Layout);

  /// Emits the position in All of the place that the pointer has at run time.
  Value *position(Offset Pointer);

  SetVector<Offset> All;
  Offset Start;

private:
  explicit Places(const DataLayout &Layout) : Layout(Layout) {}
  Offset split(Value *Pointer, int64_t Further) const;

  const DataLayout &Layout;
  DenseMap<Offset, Value *> Positions;
};

} // namespace

Offset Places::split(Value *Pointer, int64_t Further) const {
  int64_t Bytes = 0;
  Value *Base = GetPointerBaseWithConstantOffset(Pointer, Bytes, Layout);
  return {Base, uint64_t(Bytes) + uint64_t(Further)};
}

static User::op_range alternativesOf(Instruction &Choice) {
  return drop_begin(Choice.operands(), isa<SelectInst>(Choice));
}

std::optional<Places> Places::of(Value *Pointer, const DataLayout &Layout) {
  Places Found(Layout);
  SetVector<Offset> Seen;
  Seen.insert(Found.Start = Found.split(Pointer, 0));
  if (!isa<SelectInst, PHINode>(Found.Start.first))
    return std::nullopt;
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    auto [Base, Bytes] = Seen[Next];
    auto *Variable = dyn_cast<AllocaInst>(Base);
    if (Variable && Variable->isStaticAlloca())
      Found.All.insert({Base, Bytes});
    else if (isa<SelectInst, PHINode>(Base) && Seen.size() <= MaxLocalChoices)
      for (Value *Alternative : alternativesOf(*cast<Instruction>(Base)))
        Seen.insert(Found.split(Alternative, Bytes));
    else
      return std::nullopt;
  }
  if (Found.All.empty() || Found.All.size() > MaxPlaces)
    return std::nullopt;
  return Found;
}

Value *Places::position(Offset Pointer) {
  Type *Int32 = Type::getInt32Ty(Pointer.first->getContext());
  if (All.contains(Pointer))
    return ConstantInt::get(Int32, find(All, Pointer) - All.begin());
  if (Value *Known = Positions.lookup(Pointer))
    return Known;
  auto *Choice = cast<Instruction>(Pointer.first);
  Instruction *Twin = Choice->clone();
  Twin->mutateType(Int32);
  Twin->insertBefore(Choice->getIterator());
  Positions[Pointer] = Twin;
  for (Use &Alternative : alternativesOf(*Twin))
    Alternative = position(split(Alternative, Pointer.second));
  return Twin;
}

static bool isPlainAccess(Use *U) {
  auto *I = cast<Instruction>(U->getUser());
  auto *Bulk = dyn_cast<MemIntrinsic>(I);
  return !I->isVolatile() && !I->isAtomic() &&
         (isa<LoadInst, StoreInst>(I) ||
          (Bulk && isa<Constant>(Bulk->getLength())));
}

// If something else keeps it in memory, more loads would only cost.
static bool isKeptOnlyByChoices(AllocaInst &Variable) {
  AddressUses Uses = usesOfAddress(Variable);
  return !Uses.Escapes && !Uses.IsTested && all_of(Uses.Reads, isPlainAccess) &&
         all_of(Uses.Writes,
                [&](Use *U) {
                  return isPlainAccess(U) &&
                         (*U)->stripInBoundsConstantOffsets() == &Variable;
                }) &&
         none_of(Uses.Derived, [](Instruction *I) {
           auto *Address = dyn_cast<GetElementPtrInst>(I);
           return Address && !Address->hasAllConstantIndices();
         });
}

// Zero unless I is a plain load, or a short copy.
static uint64_t bytesReadBy(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
    return I.getDataLayout().getTypeStoreSize(I.getType()).getKnownMinValue();
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  auto *Length = Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
  return Length && !Copy->isVolatile() && Length->getValue().ule(MaxCopyBytes)
             ? Length->getZExtValue()
             : 0;
}

static Value *loadFrom(Places &From, uint64_t Further, Type *Ty,
                       IRBuilder<> &B) {
  Value *Position = From.position(From.Start), *Chosen = nullptr;
  for (auto [Index, Place] : enumerate(From.All)) {
    auto *Variable = cast<AllocaInst>(Place.first);
    uint64_t At = Place.second + Further;
    Value *Loaded = B.CreateAlignedLoad(
        Ty, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Variable, At),
        commonAlignment(Variable->getAlign(), At));
    Chosen = Chosen
                 ? B.CreateSelect(B.CreateICmpEQ(Position, B.getInt32(Index)),
                                  Loaded, Chosen)
                 : Loaded;
  }
  return Chosen;
}

// Field by field would be better, but IR no longer has the fields.
static void copyFrom(Places &From, MemTransferInst &Copy, uint64_t Bytes) {
  IRBuilder<> B(&Copy);
  Align To = Copy.getDestAlign().valueOrOne();
  uint64_t Word = MinAlign(
      Bytes,
      std::min({Copy.getSourceAlign().valueOrOne(), To, Align(4)}).value());
  SmallVector<Value *> Words;
  for (uint64_t At = 0; At != Bytes; At += Word)
    Words.push_back(loadFrom(From, At, B.getIntNTy(8 * Word), B));
  for (auto [Index, Loaded] : enumerate(Words))
    B.CreateAlignedStore(Loaded,
                         B.CreateConstInBoundsGEP1_64(
                             B.getInt8Ty(), Copy.getRawDest(), Index * Word),
                         commonAlignment(To, Index * Word));
  Copy.eraseFromParent();
}

bool speculateLocalLoads(Function &F, RewriteContext &Context) {
  const DataLayout &Layout = F.getDataLayout();
  DenseMap<Value *, uint64_t> Sizes;
  for (Instruction &I : F.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca() &&
        isKeptOnlyByChoices(*Variable))
      Sizes[Variable] = Variable->getAllocationSize(Layout)->getKnownMinValue();
  if (Sizes.empty())
    return false;
  bool Changed = false;
  for (Instruction *Read : collect(F, bytesReadBy)) {
    uint64_t Bytes = bytesReadBy(*Read);
    auto *Copy = dyn_cast<MemTransferInst>(Read);
    std::optional<Places> From =
        Places::of(Copy ? Copy->getRawSource() : Read->getOperand(0), Layout);
    if (!From || !all_of(From->All, [&](Offset Place) {
          return Place.second >= 0 &&
                 Place.second + Bytes <= Sizes.lookup(Place.first);
        }))
      continue;
    remark(TunePassName, "ChoosesValues", *Read,
           {named("Function", F),
            " chooses between local values, and not between their addresses"});
    IRBuilder<> B(Read);
    if (Copy)
      copyFrom(*From, *Copy, Bytes);
    else
      replaceAndErase(*Read, loadFrom(*From, 0, Read->getType(), B));
    Changed = true;
  }
  if (Changed) {
    removeDeadCode(F, Context);
    tidy(F, Context);
  }
  return Changed;
}

} // namespace nvptx_passes
