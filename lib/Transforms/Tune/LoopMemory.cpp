// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stricter than LICM: alias analysis is asked about plain stores only, since
// what it says of barriers and atomics is about one thread.

#include "Transforms/Tune/LoopMemory.h"

#include "Analysis/AddressSpaces.h"
#include "IR/DeviceModule.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptx_passes {

bool isPureArithmetic(const Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->doesNotAccessMemory() && !Call->mayHaveSideEffects() &&
           !Call->isConvergent() && !Call->getType()->isVoidTy() &&
           Call->arg_size() != 0;
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, ExtractValueInst, ExtractElementInst>(I);
}

// ptxas tells accesses apart by their object, or by constant offsets.
static bool isApart(Instruction &Load, Instruction &Write, Loop &L,
                    AAResults &AA, ScalarEvolution &SE) {
  auto *Atomic = dyn_cast<AtomicRMWInst>(&Write);
  Value *From = getLoadStorePointerOperand(&Load),
        *To = Atomic ? Atomic->getPointerOperand()
                     : getLoadStorePointerOperand(&Write);
  if (!To)
    return false;
  auto *Walk =
      From == To ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(From)) : nullptr;
  auto *Step = Walk && Walk->getLoop() == &L
                   ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(SE))
                   : nullptr;
  // A store to the cache line of the next load would hold that up.
  constexpr unsigned CacheLine = 128;
  return (Step && Step->getAPInt().abs().uge(CacheLine)) ||
         AA.isNoAlias(MemoryLocation::getBeforeOrAfter(To),
                      MemoryLocation::getBeforeOrAfter(From));
}

bool canOverlapLoads(Loop &L, AAResults &AA, ScalarEvolution &SE) {
  SmallVector<Instruction *> Loads, Writes;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (Call && Call->isConvergent())
        return false;
      if (isa<LoadInst>(I) && !I.mayWriteToMemory())
        Loads.push_back(&I);
      else if (I.mayWriteToMemory() &&
               !isa<AssumeInst, NoAliasScopeDeclInst>(I))
        Writes.push_back(&I);
    }
  return any_of(Loads, [&](Instruction *Load) {
    Value *Address = getLoadStorePointerOperand(Load);
    return is_contained({GenericSpace, GlobalSpace},
                        provenSpaceOf(Address, /*InKernel=*/false)) &&
           !L.isLoopInvariant(Address) &&
           all_of(Writes, [&](Instruction *Write) {
             return isApart(*Load, *Write, L, AA, SE);
           });
  });
}

LoopMemory::LoopMemory(const Loop &L, AAResults &AA) : AA(AA) {
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      add(I);
}

// PTX gives these no memory ordering.
static bool onlyExchangesRegisters(const IntrinsicInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  return Name.starts_with("llvm.nvvm.shfl.sync.") ||
         Name.starts_with("llvm.nvvm.vote.");
}

void LoopMemory::add(const Instruction &I) {
  constexpr size_t MaxStores = 100;
  auto *Store = dyn_cast<StoreInst>(&I);
  auto *Known = dyn_cast<IntrinsicInst>(&I);
  auto *Call = dyn_cast<CallBase>(&I);
  if (Store && Store->isSimple() && Stores.size() < MaxStores)
    Stores.push_back(Store);
  else if (!Known || !(onlyExchangesRegisters(*Known) ||
                       isa<AssumeInst, NoAliasScopeDeclInst>(I)))
    MayChangeAnything |= I.mayWriteToMemory() || (Call && Call->isConvergent());
}

bool LoopMemory::isUnchanged(const LoadInst &Load) const {
  // Scopes, like offsets, may hold within one round only.
  auto Everywhere = [](const Value *Address, const Instruction &Access) {
    AAMDNodes Types;
    Types.TBAA = Access.getAAMetadata().TBAA;
    return MemoryLocation::getBeforeOrAfter(Address, Types);
  };
  return Load.isSimple() && !MayChangeAnything &&
         all_of(Stores, [&](const StoreInst *Store) {
           return AA.isNoAlias(Everywhere(Store->getPointerOperand(), *Store),
                               Everywhere(Load.getPointerOperand(), Load));
         });
}

} // namespace nvptx_passes
