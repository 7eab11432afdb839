// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes variables out of the data of a cubin.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CUBINVARIABLES_H
#define NVPTX_PASSES_BINARY_FOLDING_CUBINVARIABLES_H

#include "Binary/Object/Cubin.h"
#include "llvm/ADT/BitVector.h"

namespace nvptx_passes {

/// In \p Out, a copy of \p C, empties the slots of the \p Dropped symbols, and
/// closes up the variables that are left. Symbols keep their numbers.
llvm::Error dropVariables(const Cubin &C, const llvm::BitVector &Dropped,
                          bool ClearsConstants, ElfImage &Out);

} // namespace nvptx_passes

#endif
