// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts what clang has made where nvcc would have put it.

#ifndef NVPTX_PASSES_NVCC_OUTPUTS_H
#define NVPTX_PASSES_NVCC_OUTPUTS_H

#include "Nvcc/Compile.h"

namespace nvptx_passes {

/// Why the files of \p Command cannot be compiled one by one; or empty.
llvm::StringRef whyFilesStayTogether(const NvccCommand &Command);

/// For a command that does not link. Each file is written whole or not at all.
llvm::Error writeOutputs(const NvccCommand &Command, llvm::StringRef Source,
                         const CompiledFile &Compiled);

} // namespace nvptx_passes

#endif
