// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The CUDA driver, loaded at run time so that the tool builds and starts
// without it.

#ifndef NVPTX_PASSES_TOOLS_GPU_IPC_DEVICE_H
#define NVPTX_PASSES_TOOLS_GPU_IPC_DEVICE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

/// What a warp of the timed kernel stores.
struct WarpTimes {
  uint64_t SM, Start, Stop, Result;
};

class Device {
public:
  static llvm::Expected<Device> open(int Number);

  /// The cubin that the driver makes of \p PTX for this device.
  llvm::Expected<std::string> assemble(const std::string &PTX) const;
  llvm::Expected<std::vector<WarpTimes>> run(const std::string &Cubin,
                                             const std::string &Kernel,
                                             unsigned Blocks, unsigned Warps,
                                             unsigned Rounds) const;

  std::string Name;
  int SM = 0, Multiprocessors = 0;

private:
  template <class... Args>
  llvm::Error call(const char *Function, Args... Values) const;

  void *Library = nullptr;
};

} // namespace nvptx_passes

#endif
