// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's optimiser for a host that has not run it, as clang would run it.

#ifndef NVPTX_PASSES_COMPILER_DRIVER_OPTIMIZE_H
#define NVPTX_PASSES_COMPILER_DRIVER_OPTIMIZE_H

#include "Compiler/Driver/CompileModule.h"

namespace nvptx_passes {

/// Takes up what clang and the plugin's front end have left on unoptimised IR.
void readFrontEndMarks(llvm::Module &M);

/// Removes a `default<ON>` with which \p P begins, and returns its N.
std::optional<unsigned> takeOptimizerStep(Plan &P);

/// Optimises \p M at \p Level, 0 to 3, with the rewrites of \p J in their
/// places. compileModule must follow, with the same job.
void optimizeModule(llvm::Module &M, Job &J, unsigned Level);

} // namespace nvptx_passes

#endif
