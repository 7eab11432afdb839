// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Records the arguments of launches. A launch is written down only if it
// differs from the kernel's first in a bit in which none did before.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_TIME_RECORDER_ARGUMENTS_H
#define NVPTX_PASSES_TOOLS_KERNEL_TIME_RECORDER_ARGUMENTS_H

#include "Cupti.h"
#include "Writer.h"
#include <functional>
#include <string_view>
#include <vector>

namespace nvptx_passes {

class Arguments {
public:
  /// Gives the offset and size of a kernel's parameter; false past the last.
  using AskDriver = std::function<bool(void *Kernel, size_t Index,
                                       size_t &Offset, size_t &Size)>;

  Arguments(Writer &Log, AskDriver Ask) : Log(Log), Ask(std::move(Ask)) {}

  /// \p Call is a launch, called \p Name, that the driver has accepted.
  void record(std::string_view Name, const cupti::Call &Call);

private:
  Writer &Log;
  AskDriver Ask;
  std::mutex Mutex;
  /// By kernel: all bytes of its first launch, and the bits that have differed.
  std::map<uint64_t, std::pair<std::string, std::string>> Seen;
};

} // namespace nvptx_passes

#endif
