// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where libNVVM reads the same IR otherwise than LLVM does.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_LIBRARY_NVVMMEANING_H
#define NVPTX_PASSES_COMPILER_ENTRY_LIBRARY_NVVMMEANING_H

#include "llvm/IR/Module.h"

namespace nvptx_passes {

/// Spells out libNVVM's meaning of the atomics and conversions of \p M.
void followNvvmMeaning(llvm::Module &M);

} // namespace nvptx_passes

#endif
