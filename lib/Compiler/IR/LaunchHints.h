// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The constants with which a file's host code seems to launch its kernels.
// Nothing may rely on them.

#ifndef NVPTX_PASSES_COMPILER_IR_LAUNCHHINTS_H
#define NVPTX_PASSES_COMPILER_IR_LAUNCHHINTS_H

#include "Measure/Tuning/LaunchGuard.h"
#include "llvm/IR/Module.h"

namespace nvptx_passes {

/// Turns the front end's variables into metadata, which any copy of the module
/// keeps and no back end prints.
void noteLaunchHints(llvm::Module &M);

LaunchGuard launchHintsOf(const llvm::Function &Kernel);

} // namespace nvptx_passes

#endif
