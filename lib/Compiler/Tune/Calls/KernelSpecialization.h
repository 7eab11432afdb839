// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one mechanism that gives a kernel a second body.

#ifndef NVPTX_PASSES_COMPILER_TUNE_CALLS_KERNELSPECIALIZATION_H
#define NVPTX_PASSES_COMPILER_TUNE_CALLS_KERNELSPECIALIZATION_H

#include "Compiler/Rewrite/Rewrites.h"

namespace nvptx_passes {

/// Whether \p Kernel got a copy for the launches that pass \p Guard.
bool specializeFor(const LaunchGuard &Guard, llvm::Function &Kernel,
                   RewriteContext &Context);

/// Reads the size of the block in x, y and z, and then that of the grid.
llvm::SmallVector<llvm::Intrinsic::ID, 6> sizeRegisters();

} // namespace nvptx_passes

#endif
