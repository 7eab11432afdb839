// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From the names that a user gives to ptx-kernel, to symbols.

#ifndef NVPTX_PASSES_COMPILER_PIPELINE_KERNELNAMES_H
#define NVPTX_PASSES_COMPILER_PIPELINE_KERNELNAMES_H

#include "Compiler/Pipeline/Plan.h"

namespace nvptx_passes {

/// \p P, with each choice under the symbols of \p M that its name stands for.
/// \p Warn hears of a name that stands for none.
Plan withKernelSymbols(Plan P, llvm::Module &M,
                       llvm::function_ref<void(const llvm::Twine &)> Warn);

} // namespace nvptx_passes

#endif
