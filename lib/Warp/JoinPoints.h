// Where the lanes that part at a branch were together again before Volta.

#ifndef NVPTX_PASSES_WARP_JOINPOINTS_H
#define NVPTX_PASSES_WARP_JOINPOINTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"

namespace nvptx_passes {

using BlockSet = llvm::SetVector<llvm::BasicBlock *>;

/// That is the immediate post-dominator, once the paths are left out on which
/// lanes just end: nobody waits for a lane that has exited.
class JoinPoints {
public:
  /// \p WarpBlocks have a shuffle or vote.
  JoinPoints(llvm::Function &F, bool IsKernel, const BlockSet &WarpBlocks);

  /// Null if the lanes never meet again.
  llvm::BasicBlock *joinOf(llvm::BasicBlock *Branch) const {
    return Joins.lookup(Branch);
  }

  /// Whether lanes in \p BB will end without waiting for anything.
  bool isLeaving(llvm::BasicBlock *BB) const { return !Staying.contains(BB); }

private:
  BlockSet Staying;
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> Joins;
};

/// \p From and what it reaches without entering \p Stop, which may be null.
BlockSet blocksReached(llvm::ArrayRef<llvm::BasicBlock *> From,
                       const llvm::BasicBlock *Stop);
/// \p To and the blocks that reach it.
BlockSet blocksReaching(BlockSet To);

} // namespace nvptx_passes

#endif
