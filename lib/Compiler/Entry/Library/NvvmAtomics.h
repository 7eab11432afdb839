// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The meaning that libNVVM gives to the atomics of NVVM IR.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_LIBRARY_NVVMATOMICS_H
#define NVPTX_PASSES_COMPILER_ENTRY_LIBRARY_NVVMATOMICS_H

#include "llvm/IR/Module.h"

namespace nvptx_passes {

/// Makes each atomic of \p M that asks for no order relaxed at device scope.
void relaxNvvmAtomics(llvm::Module &M);

} // namespace nvptx_passes

#endif
