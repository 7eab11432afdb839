// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps every launch that works with nvcc's code.

#ifndef NVPTX_PASSES_NVCC_LARGESTBLOCKS_H
#define NVPTX_PASSES_NVCC_LARGESTBLOCKS_H

#include "Binary/Assembler/Assembler.h"
#include "Binary/PTX/Module.h"
#include "Nvcc/Steps.h"

namespace nvptx_passes {

/// \p Ours is the PTX of \p Device, whose cubins must exist. Returns PTX in
/// which each kernel launches as large a block as nvcc's does, or an empty text
/// if that holds already. \p CompileWithNvcc returns nvcc's PTX, and is called
/// only if a kernel is in doubt.
llvm::Expected<std::string> withLargestBlocks(
    const PTXModule &Ours, const DeviceStep &Device, const Assembler &Ptxas,
    llvm::function_ref<llvm::Expected<std::string>()> CompileWithNvcc);

} // namespace nvptx_passes

#endif
