// LLVM's UniformityAnalysis does not serve here. It takes a load from one
// address to be the same for all lanes, which needs lockstep, and it takes
// blockDim and blockIdx to differ, which would cost a vote in common loops.

#include "Warp/Divergence.h"

#include "Target/DeviceModule.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptx_passes {

static bool isUniformRegister(StringRef Name) {
  return Name.consume_front("llvm.nvvm.read.ptx.sreg.") &&
         is_contained({"ntid", "ctaid", "nctaid", "warpsize"},
                      Name.split('.').first);
}

// Whether I can differ between lanes although its operands do not.
static bool differsByLane(const Instruction &I, bool IsKernel) {
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    const Value *Object = getUnderlyingObject(Load->getPointerOperand());
    auto *Param = dyn_cast<Argument>(Object);
    return Object->getType()->getPointerAddressSpace() != ConstSpace &&
           !(IsKernel && Param && Param->hasByValAttr() &&
             Param->onlyReadsMemory());
  }
  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    const Function &Callee = *Call->getCalledFunction();
    return !isUniformRegister(Callee.getName()) &&
           (Callee.isTargetIntrinsic() || !Callee.doesNotAccessMemory());
  }
  return isa<CallBase, AllocaInst>(I) ||
         (I.mayReadOrWriteMemory() && !I.getType()->isVoidTy());
}

static BlockSet regionOf(BasicBlock *Branch, const JoinPoints &Joins) {
  SmallVector<BasicBlock *> Staying;
  copy_if(successors(Branch), std::back_inserter(Staying),
          [&](BasicBlock *Next) { return !Joins.isLeaving(Next); });
  return blocksReached(Staying, Joins.joinOf(Branch));
}

// Each branch that lanes may take differently, and the blocks before its join.
static MapVector<BasicBlock *, BlockSet>
divergentBranches(Function &F, bool IsKernel, const JoinPoints &Joins) {
  SetVector<Value *> Divergent;
  for (Argument &Arg : F.args())
    if (!IsKernel)
      Divergent.insert(&Arg);
  for (Instruction &I : instructions(F))
    if (differsByLane(I, IsKernel))
      Divergent.insert(&I);

  DominatorTree Dominators(F);
  MapVector<BasicBlock *, BlockSet> Regions;
  for (size_t Next = 0; Next != Divergent.size(); ++Next) {
    Value *V = Divergent[Next];
    Divergent.insert(V->user_begin(), V->user_end());
    auto *Branch = dyn_cast<Instruction>(V);
    if (!Branch || !Branch->isTerminator() || Branch->getNumSuccessors() < 2 ||
        !Dominators.isReachableFromEntry(Branch->getParent()))
      continue;
    const BlockSet &Region = Regions[Branch->getParent()] =
        regionOf(Branch->getParent(), Joins);
    BasicBlock *Join = Joins.joinOf(Branch->getParent());
    if (!Join || Region.empty())
      continue;
    // Lanes bring to the join what they computed on their own way there.
    for (PHINode &Phi : Join->phis())
      Divergent.insert(&Phi);
    for (BasicBlock *BB : Region)
      if (Dominators.dominates(BB, Join))
        for (Instruction &I : *BB)
          if (!I.isTerminator())
            Divergent.insert(&I);
  }
  return Regions;
}

static void noteUncertain(BasicBlock *Branch, BasicBlock *Join,
                          const BlockSet &WarpBlocks, BlockSet &Uncertain) {
  DenseSet<BasicBlock *> Seen;
  for (BasicBlock *Way : BlockSet(succ_begin(Branch), succ_end(Branch)))
    for (BasicBlock *BB : blocksReached(Way, Join))
      if (WarpBlocks.contains(BB) && !Seen.insert(BB).second)
        Uncertain.insert(BB);
}

MaskPlan planMasks(Function &F, bool IsKernel, const BlockSet &WarpBlocks) {
  JoinPoints Joins(F, IsKernel, WarpBlocks);
  MapVector<BasicBlock *, BlockSet> Regions =
      divergentBranches(F, IsKernel, Joins);

  MaskPlan Plan;
  BlockSet Untracked;
  for (auto &[Branch, Region] : Regions) {
    if (none_of(Region,
                [&](BasicBlock *BB) { return WarpBlocks.contains(BB); })) {
      Untracked.set_union(Region);
      continue;
    }
    Plan.Splits[Branch] = Joins.joinOf(Branch);
    Plan.Parted.set_union(Region);
    noteUncertain(Branch, Joins.joinOf(Branch), WarpBlocks, Plan.Uncertain);
  }

  // A mask may name lanes that are on their way out, but then the others wait
  // for them to exit. Drop them where the mask at the branch is known.
  BlockSet Returning;
  for (BasicBlock &BB : F)
    if (isa<ReturnInst>(BB.getTerminator()))
      Returning.insert(&BB);
  Returning = blocksReaching(std::move(Returning));
  BlockSet Ahead = blocksReaching(WarpBlocks);
  SmallVector<BasicBlock *> AfterExits;
  for (BasicBlock *Branch : make_first_range(Regions))
    if (!Untracked.contains(Branch) && !Plan.Splits.contains(Branch) &&
        any_of(successors(Branch),
               [&](BasicBlock *Next) { return Ahead.contains(Next); }) &&
        any_of(successors(Branch),
               [&](BasicBlock *Next) {
                 return Joins.isLeaving(Next) && Returning.contains(Next);
               }) &&
        Regions[Branch].empty()) {
      Plan.Splits[Branch] = nullptr;
      append_range(AfterExits, successors(Branch));
    }
  Plan.Parted.set_union(blocksReached(AfterExits, nullptr));
  return Plan;
}

} // namespace nvptx_passes
