// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whether code may stand twice in one function.

#ifndef NVPTX_PASSES_ANALYSIS_DUPLICATION_H
#define NVPTX_PASSES_ANALYSIS_DUPLICATION_H

#include "llvm/IR/BasicBlock.h"

namespace nvptx_passes {

/// Also false for assembly with a label or a declaration outside its braces,
/// which ptxas would find defined twice, and for assembly that declares memory.
bool canDuplicate(const llvm::BasicBlock &BB);

} // namespace nvptx_passes

#endif
