// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds references in relocatable PTX that would fail the device link, when it
// is too late to use nvcc.

#ifndef NVPTX_PASSES_NVCC_EXTERNALS_H
#define NVPTX_PASSES_NVCC_EXTERNALS_H

#include "Binary/PTX/Module.h"

namespace nvptx_passes {

llvm::Error checkExternals(const PTXModule &M);

} // namespace nvptx_passes

#endif
