// clang makes atomicCAS sequentially consistent across the whole system, so
// each one waits for a system-wide fence. Only the threads of one block can
// synchronise through its shared memory, and PTX's causality order is
// transitive across scopes: at block scope the operation orders all that it
// ordered before.
//
//   cmpxchg @shared seq_cst   ->   cmpxchg @shared syncscope("block") seq_cst
//
// Other read-modify-write operations get no fence from the back end.

#include "Support/Diagnostics.h"
#include "Target/DeviceModule.h"
#include "Tune/Rewrites.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptx_passes {

static bool mentionsClusters(StringRef Text) {
  return Text.contains("mapa") || Text.contains("cluster") ||
         Text.contains("call");
}

// In a cluster, other blocks can reach this block's shared memory.
static bool mayReachOtherBlocks(const Instruction &I) {
  constexpr unsigned ClusterSpace = 7;
  if (any_of(I.operands(), [](const Value *V) {
        return V->getType()->isPtrOrPtrVectorTy() &&
               V->getType()->getPointerAddressSpace() == ClusterSpace;
      }))
    return true;
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return mentionsClusters(Asm->getAsmString());
  const Function *Callee = Call->getCalledFunction();
  if (Callee && Callee->isIntrinsic())
    return mentionsClusters(Callee->getName());
  return !Callee || Callee->isInterposable() ||
         (Callee->isDeclaration() && !isSystemCall(*Callee));
}

static SetVector<const Function *> functionsThatMayReachOtherBlocks(Module &M) {
  SetVector<const Function *> Functions;
  for (Function &F : M)
    if (any_of(instructions(F), mayReachOtherBlocks))
      Functions.insert(&F);
  for (size_t I = 0; I != Functions.size(); ++I)
    for (const User *U : Functions[I]->users())
      if (auto *Call = dyn_cast<CallBase>(U))
        Functions.insert(Call->getFunction());
  return Functions;
}

// Only in kernels: a device function does not know who else runs in its
// cluster.
bool narrowAtomicScopes(Module &M) {
  SyncScope::ID Block = M.getContext().getOrInsertSyncScopeID("block");
  SmallVector<AtomicCmpXchgInst *> Candidates;
  for (Function *Kernel : kernelsOf(M))
    for (Instruction &I : instructions(*Kernel))
      if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
          Swap && !Kernel->hasOptNone() &&
          Swap->getSyncScopeID() == SyncScope::System &&
          isStrongerThanMonotonic(Swap->getMergedOrdering()) &&
          provenSpaceOf(Swap->getPointerOperand(), /*InKernel=*/true) ==
              SharedSpace)
        Candidates.push_back(Swap);
  if (Candidates.empty())
    return false;

  SetVector<const Function *> Excluded = functionsThatMayReachOtherBlocks(M);
  bool Changed = false;
  for (AtomicCmpXchgInst *Swap : Candidates) {
    std::string Subject = "a compare-and-swap on shared memory in " +
                          quotedName(*Swap->getFunction());
    if (Excluded.contains(Swap->getFunction())) {
      remarkMissed(TunePassName, "SystemScope", *Swap,
                   Subject + " keeps its system-wide fence: other blocks of a "
                             "cluster may access that memory");
      continue;
    }
    Swap->setSyncScopeID(Block);
    remark(TunePassName, "BlockScope", *Swap, Subject + " now has block scope");
    Changed = true;
  }
  return Changed;
}

} // namespace nvptx_passes
