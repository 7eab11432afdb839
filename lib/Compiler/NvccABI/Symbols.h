// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The names and the linkage of symbols, as nvcc has them.

#ifndef NVPTX_PASSES_COMPILER_NVCCABI_SYMBOLS_H
#define NVPTX_PASSES_COMPILER_NVCCABI_SYMBOLS_H

#include "Nvcc/PluginJob.h"
#include "llvm/IR/Module.h"

namespace nvptx_passes {

llvm::Error adaptHostSymbols(llvm::Module &M, const PluginJob &Job);
void adaptDeviceSymbols(llvm::Module &M, const PluginJob &Job);

} // namespace nvptx_passes

#endif
