// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the tools that run other people's programs do alike.

#ifndef NVPTX_PASSES_TOOLS_COMMON_RECORDING_H
#define NVPTX_PASSES_TOOLS_COMMON_RECORDING_H

#include <csignal>
#include <initializer_list>

// The build says where libraries are installed.
#ifndef LIB_FROM_BIN
#define LIB_FROM_BIN "../lib"
#endif

namespace nvptx_passes {

/// The signal that has asked this process to end, or 0.
inline volatile std::sig_atomic_t Interrupt;

inline void catchInterrupts() {
  signal(SIGCHLD, SIG_DFL);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP})
    if (signal(Signal, [](int Number) { Interrupt = Number; }) == SIG_IGN)
      signal(Signal, SIG_IGN);
}

} // namespace nvptx_passes

#endif
