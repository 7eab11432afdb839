// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reading and writing the loop metadata that steers LLVM's unroller.

#ifndef NVPTX_PASSES_TRANSFORMS_TUNE_UNROLLING_H
#define NVPTX_PASSES_TRANSFORMS_TUNE_UNROLLING_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace nvptx_passes {

/// A \p Factor of 0 asks for all iterations. The loop is marked as done for
/// good.
void requestUnrolling(llvm::Loop &L, unsigned Factor);

/// Whether this pass has unrolled \p L before.
bool wasUnrolledHere(const llvm::Loop &L);

} // namespace nvptx_passes

#endif
