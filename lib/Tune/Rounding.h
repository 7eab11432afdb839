#ifndef NVPTX_PASSES_TUNE_ROUNDING_H
#define NVPTX_PASSES_TUNE_ROUNDING_H

#include "llvm/Analysis/LoopInfo.h"

namespace nvptx_passes {

/// Whether fast-math lets the back end regroup arithmetic in \p F.
bool allowsReassociation(llvm::Function &F);

/// Whether unrolling \p Loops of \p F in full, and promoting its arrays, could
/// change how a floating-point result is rounded.
bool unrollingMayChangeRounding(llvm::Function &F,
                                llvm::ArrayRef<llvm::Loop *> Loops);

} // namespace nvptx_passes

#endif
