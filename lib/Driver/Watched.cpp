// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Launch bounds bind ptxas, so a kernel that has them needs no watching, unless
// it synchronises its grid.

#include "Driver/Watched.h"

#include "Analysis/AddressSpaces.h"
#include "Analysis/Reach.h"
#include "Arch/Registers.h"
#include "IR/Compat.h"
#include "IR/DeviceModule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptx_passes {

unsigned Watched::limitGiven(unsigned StockRegisters, PTXTarget Target) const {
  // The device linker refuses a callee with one register over a kernel's bound.
  unsigned Limit =
      Role == Callee ? StockRegisters
      : Role == GridSynchronizer
          ? registersAllocatedFor(StockRegisters)
          : registersForBlock(Target, largestBlock(Target, StockRegisters));
  return std::max(Limit, SafeRegisters);
}

// A cooperative launch passes the grid's barrier in the environment registers.
// Another module's code may read them too.
static bool mayUseGridBarrier(const Instruction &I, bool IsRelocatable) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return StringRef(Asm->getAsmString()).contains("%envreg");
  const Function *Callee = Call->getCalledFunction();
  return Callee ? isUndefinedCallee(*Callee) ||
                      Callee->getName().contains("sreg.envreg")
                : IsRelocatable;
}

static bool seesOtherBlocksWrites(const Instruction &I) {
  if (I.use_empty())
    return false;
  if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm()) {
    StringRef Text = cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
    return !Text.contains(".shared") &&
           any_of(ArrayRef<StringRef>{"ld.acquire", "ld.relaxed", "ld.volatile",
                                      ".cv", ".cg", "atom."},
                  [&](StringRef Part) { return Text.contains(Part); });
  }
  return (I.isAtomic() || (isa<LoadInst>(I) && I.isVolatile())) &&
         !is_contained({SharedSpace, LocalSpace},
                       provenSpaceOf(I.getOperand(0), /*InKernel=*/false));
}

// A barrier written by hand asks the same thing again and again, and does
// nothing else.
static bool waitsForOtherBlocks(Function &F) {
  if (none_of(instructions(F), seesOtherBlocksWrites))
    return false;
  LoopInfo Loops((DominatorTree(F)));
  return any_of(instructions(F), [&](Instruction &I) {
    Loop *L = Loops.getLoopFor(I.getParent());
    return L && seesOtherBlocksWrites(I) && L->hasLoopInvariantOperands(&I) &&
           none_of(L->blocks(), [](BasicBlock *BB) {
             return any_of(*BB, IsaPred<StoreInst>);
           });
  });
}

// ptxas ignores a bound that no block can reach.
static bool isBinding(StringRef Dimensions) {
  uint64_t Threads = 1;
  for (StringRef Text : split(Dimensions, ',')) {
    unsigned Count = 0;
    if (Text.trim().getAsInteger(0, Count))
      return false;
    Threads = SaturatingMultiply<uint64_t>(Threads, Count);
  }
  return !Dimensions.empty() && Threads != 0 && Threads <= MaxBlockThreads;
}

static bool hasLaunchBounds(const Function &F) {
  return any_of(ArrayRef<StringRef>{"nvvm.maxntid", "nvvm.reqntid"},
                [&](StringRef Name) {
                  return compat::ReadsBoundsFromAttributes &&
                         isBinding(F.getFnAttribute(Name).getValueAsString());
                });
}

std::vector<Watched> functionsToWatch(Module &M, PTXTarget Target,
                                      unsigned MaxBlock, bool IsRelocatable) {
  SmallVector<Function *> Synchronizing;
  for (Function &F : M)
    if (waitsForOtherBlocks(F) || any_of(instructions(F), [&](Instruction &I) {
          return mayUseGridBarrier(I, IsRelocatable);
        }))
      Synchronizing.push_back(&F);
  SetVector<Function *> Cooperative = functionsReaching(Synchronizing),
                        Kernels = kernelsOf(M);
  unsigned ForAnyBlock =
      registersForBlock(Target, MaxBlock ? MaxBlock : MaxBlockThreads);

  std::vector<Watched> Result;
  for (Function &F : M) {
    std::string Name = F.getName().str();
    if (F.isDeclarationForLinker())
      continue;
    if (!Kernels.contains(&F)) {
      if (IsRelocatable && (!F.hasLocalLinkage() || F.hasAddressTaken()))
        Result.push_back({Watched::Callee, Name, RegistersAtFullOccupancy});
    } else if (Cooperative.contains(&F)) {
      Result.push_back(
          {Watched::GridSynchronizer, Name, RegistersAtFullOccupancy});
    } else if (!hasLaunchBounds(F) && ForAnyBlock < MaxRegisters) {
      Result.push_back({Watched::Kernel, Name, ForAnyBlock});
    }
  }
  return Result;
}

} // namespace nvptx_passes
