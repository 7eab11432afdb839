// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps every launch that works with nvcc's code.

#ifndef NVPTX_PASSES_NVCC_LARGESTBLOCKS_H
#define NVPTX_PASSES_NVCC_LARGESTBLOCKS_H

#include "Binary/Assembler/Assembler.h"
#include "Nvcc/Steps.h"

namespace nvptx_passes {

/// Makes sure that each kernel in the PTX of \p Device launches as large a
/// block as nvcc's does. Its cubins must exist. \p CompileWithNvcc returns
/// nvcc's PTX, and is called only if a kernel is in doubt. The result says
/// whether the PTX was changed, and so has to be assembled again.
llvm::Expected<bool> keepLargestBlocks(
    const DeviceStep &Device, const Assembler &Ptxas,
    llvm::function_ref<llvm::Expected<std::string>()> CompileWithNvcc);

} // namespace nvptx_passes

#endif
