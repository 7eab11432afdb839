// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which memory a pointer points into.

#ifndef NVPTX_PASSES_ANALYSIS_ADDRESSSPACES_H
#define NVPTX_PASSES_ANALYSIS_ADDRESSSPACES_H

#include "llvm/IR/Value.h"

namespace nvptx_passes {

/// The space that \p Pointer is known to point into, or the generic one.
unsigned provenSpaceOf(const llvm::Value *Pointer, bool InKernel);

} // namespace nvptx_passes

#endif
