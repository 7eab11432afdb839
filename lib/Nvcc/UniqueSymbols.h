// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// gcc's binding for the variables of inline functions and templates.

#ifndef NVPTX_PASSES_NVCC_UNIQUESYMBOLS_H
#define NVPTX_PASSES_NVCC_UNIQUESYMBOLS_H

#include "llvm/Support/Error.h"

namespace nvptx_passes {

/// Changes the object file at \p Path.
llvm::Error makeVariablesUnique(llvm::StringRef Path);

} // namespace nvptx_passes

#endif
