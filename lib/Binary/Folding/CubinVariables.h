// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes variables out of the data of a cubin.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CUBINVARIABLES_H
#define NVPTX_PASSES_BINARY_FOLDING_CUBINVARIABLES_H

#include "Binary/Folding/CubinCut.h"

namespace nvptx_passes {

/// In \p Out, a copy of \p C, empties the slots of the symbols that go, and
/// closes up the variables that are left. Symbols keep their numbers.
llvm::Error dropVariables(const Cubin &C, const CubinSelection &Wanted,
                          ElfImage &Out);

} // namespace nvptx_passes

#endif
