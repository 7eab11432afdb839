// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What compiles with clang, but would not link or run as it does with nvcc.
// Each error sends the file to nvcc.

#ifndef NVPTX_PASSES_COMPILER_NVCCABI_CHECKS_H
#define NVPTX_PASSES_COMPILER_NVCCABI_CHECKS_H

#include "Nvcc/PluginJob.h"
#include "llvm/IR/Module.h"

namespace nvptx_passes {

llvm::Error checkHost(llvm::Module &M, const PluginJob &Job);
llvm::Error checkDevice(const llvm::Module &M, const PluginJob &Job);

} // namespace nvptx_passes

#endif
