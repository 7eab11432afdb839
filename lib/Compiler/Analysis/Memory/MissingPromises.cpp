// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `restrict` pays where a load from a pointer that is only read must wait for a
// store through another. An alignment pays where the accesses of one block fill
// 8 or 16 bytes, at an offset from the parameter that is a multiple of that.

#include "Compiler/Analysis/Memory/MissingPromises.h"

#include "Compiler/IR/Compat.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptx_passes {

namespace {
struct ParameterAccess {
  const Argument *Parameter;
  const Instruction *At;
  Value *Address;
  uint64_t Bytes;
  Align Alignment;
  bool Writes;
};
} // namespace

static SmallVector<ParameterAccess> parameterAccessesOf(Function &Kernel) {
  SmallVector<ParameterAccess> All;
  for (Instruction &I : instructions(Kernel)) {
    auto Add = [&](Value *Address, uint64_t Bytes, Align Known, bool Writes) {
      SmallVector<const Value *> Objects;
      getUnderlyingObjects(Address, Objects);
      auto *Parameter =
          Objects.size() == 1 ? dyn_cast<Argument>(Objects[0]) : nullptr;
      if (Parameter && !Parameter->hasByValAttr())
        All.push_back({Parameter, &I, Address, Bytes, Known, Writes});
    };
    if (I.isVolatile() || I.isAtomic())
      continue;
    if (Value *Address = getLoadStorePointerOperand(&I))
      Add(Address, I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)),
          getLoadStoreAlignment(&I), isa<StoreInst>(I));
    auto *Copy = dyn_cast<MemTransferInst>(&I);
    if (auto *Bytes =
            Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr) {
      Add(Copy->getRawSource(), Bytes->getZExtValue(),
          Copy->getSourceAlign().valueOrOne(), /*Writes=*/false);
      Add(Copy->getRawDest(), Bytes->getZExtValue(),
          Copy->getDestAlign().valueOrOne(), /*Writes=*/true);
    }
  }
  return All;
}

static void findRestricts(ArrayRef<ParameterAccess> All,
                          const DominatorTree &DT, const LoopInfo &Loops,
                          SmallVectorImpl<MissingPromise> &Found) {
  // The first store of a block reaches all that its others do.
  SmallVector<const Instruction *> Stores;
  for (const ParameterAccess &A : All)
    if (A.Writes && !A.Parameter->hasNoAliasAttr() &&
        (Stores.empty() || Stores.back()->getParent() != A.At->getParent()))
      Stores.push_back(A.At);
  SmallPtrSet<const Argument *, 8> Advised;
  for (const ParameterAccess &A : All)
    if (A.Parameter->onlyReadsMemory() && !A.Parameter->hasNoAliasAttr() &&
        !Advised.contains(A.Parameter) &&
        any_of(Stores, [&](const Instruction *Store) {
          return Store != A.At &&
                 isPotentiallyReachable(Store, A.At, nullptr, &DT, &Loops);
        })) {
      Advised.insert(A.Parameter);
      Found.push_back({A.Parameter, A.At});
    }
}

// A store between loads, or a load between stores, that may reach their bytes.
static bool isInterleaved(const ParameterAccess &A, const ParameterAccess &B) {
  const ParameterAccess *First = std::min(&A, &B), *Last = std::max(&A, &B);
  return std::any_of(First, Last, [&](const ParameterAccess &Between) {
    return Between.Writes != A.Writes && Between.Parameter != A.Parameter &&
           !A.Parameter->hasNoAliasAttr() &&
           !Between.Parameter->hasNoAliasAttr();
  });
}

static void findAlignments(ArrayRef<ParameterAccess> All, ScalarEvolution &SE,
                           SmallVectorImpl<MissingPromise> &Found) {
  DenseMap<std::tuple<const BasicBlock *, const SCEV *, unsigned>,
           const ParameterAccess *>
      ByAddress;
  for (const ParameterAccess &A : All)
    ByAddress[{A.At->getParent(), SE.getSCEV(A.Address), A.Writes}] = &A;
  SmallPtrSet<const Argument *, 8> Advised;
  for (unsigned Width : {16, 8})
    for (const ParameterAccess &A : All) {
      const SCEV *Address = SE.getSCEV(A.Address),
                 *Offset = SE.removePointerBase(Address);
      auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Address));
      if (A.Alignment >= Width || !Base ||
          Base->getValue()->stripPointerCasts() != A.Parameter ||
          SE.getMinTrailingZeros(Offset) < Log2_32(Width))
        continue;
      uint64_t Filled = 0;
      bool IsInterleaved = false;
      for (const ParameterAccess *Next = &A;
           Next && Next->Bytes && Filled < Width;) {
        Filled += Next->Bytes;
        IsInterleaved |= isInterleaved(A, *Next);
        Next = ByAddress.lookup(
            {A.At->getParent(),
             SE.getAddExpr(Address, SE.getConstant(Offset->getType(), Filled)),
             A.Writes});
      }
      if (Filled >= Width && Advised.insert(A.Parameter).second)
        Found.push_back({A.Parameter, A.At, Width, IsInterleaved});
    }
}

SmallVector<MissingPromise> missingPromisesOf(Function &Kernel) {
  DominatorTree DT(Kernel);
  LoopInfo Loops(DT);
  AssumptionCache Assumptions(Kernel);
  TargetLibraryInfoImpl Library(compat::tripleOf(*Kernel.getParent()));
  TargetLibraryInfo TLI(Library);
  ScalarEvolution SE(Kernel, TLI, Assumptions, DT, Loops);
  SmallVector<ParameterAccess> All = parameterAccessesOf(Kernel);
  SmallVector<MissingPromise> Found;
  findRestricts(All, DT, Loops, Found);
  findAlignments(All, SE, Found);
  return Found;
}

} // namespace nvptx_passes
