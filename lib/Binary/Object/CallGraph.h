// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The section .nv.callgraph of a cubin, which says what each function calls.

#ifndef NVPTX_PASSES_BINARY_OBJECT_CALLGRAPH_H
#define NVPTX_PASSES_BINARY_OBJECT_CALLGRAPH_H

#include "Binary/Object/Cubin.h"

namespace nvptx_passes {

/// Whether a kernel of \p C may run code that is not its own: through a
/// pointer, or in a section that belongs to no kernel.
bool hasCallsBetweenKernels(const Cubin &C);

/// \p Calls, which are all direct, once for each copy of their caller.
std::string renumberedCalls(llvm::StringRef Calls, Renumbering &Symbols);

} // namespace nvptx_passes

#endif
