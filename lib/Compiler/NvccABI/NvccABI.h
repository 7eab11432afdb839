// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes clang's objects link and run together with nvcc's.

#ifndef NVPTX_PASSES_COMPILER_NVCCABI_NVCCABI_H
#define NVPTX_PASSES_COMPILER_NVCCABI_NVCCABI_H

#include "Nvcc/PluginJob.h"
#include "llvm/IR/Module.h"

namespace nvptx_passes {

/// For either half of a CUDA file, as clang's front end has left it. What
/// cannot be done is an error in the module's context.
void followNvccABI(llvm::Module &M, const PluginJob &Job);

} // namespace nvptx_passes

#endif
