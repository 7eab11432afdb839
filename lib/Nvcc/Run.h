// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs one step of a compile that nvcc could still take over.

#ifndef NVPTX_PASSES_NVCC_RUN_H
#define NVPTX_PASSES_NVCC_RUN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

/// Returns all that \p Command has printed. If it was killed or ran out of
/// memory, the error is an AbortedRun, since the same build must give the same
/// code. Any other error is one line, and a reason to use nvcc.
llvm::Expected<std::string> runStep(llvm::ArrayRef<std::string> Command);

} // namespace nvptx_passes

#endif
