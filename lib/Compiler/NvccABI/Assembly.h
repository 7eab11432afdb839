// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Inline assembly that ought to be volatile, and works with nvcc without.

#ifndef NVPTX_PASSES_COMPILER_NVCCABI_ASSEMBLY_H
#define NVPTX_PASSES_COMPILER_NVCCABI_ASSEMBLY_H

#include "llvm/IR/Module.h"

namespace nvptx_passes {

void keepAssemblyThatReads(llvm::Module &M);

} // namespace nvptx_passes

#endif
