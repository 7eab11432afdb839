// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Plots gpu-ipc's measurements.

#ifndef NVPTX_PASSES_TOOLS_GPU_IPC_PLOT_H
#define NVPTX_PASSES_TOOLS_GPU_IPC_PLOT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace nvptx_passes {

/// An SVG of instructions per cycle, for 1, 2, ... of what \p Axis names.
std::string plot(llvm::StringRef Title, llvm::StringRef Axis,
                 llvm::ArrayRef<double> Values, std::optional<double> Peak);

} // namespace nvptx_passes

#endif
