// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kernel that gpu-ipc times: independent chains of one instruction.

#ifndef NVPTX_PASSES_TOOLS_GPU_IPC_CHAINS_H
#define NVPTX_PASSES_TOOLS_GPU_IPC_CHAINS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace nvptx_passes {

struct Chains {
  llvm::StringRef Op, Type;
  unsigned ILP;
  /// The most that one round of the loop may have.
  unsigned Length;

  /// Empty if PTX has no such instruction.
  std::string opcode() const;
  /// How many of them one round of the loop has.
  unsigned perRound() const;
  /// An entry `chains(u64 times, u32 rounds, u64 a, u64 b)`. Each warp stores
  /// four 64-bit numbers: its SM, its first and last cycle, and its result.
  std::string ptx() const;

  /// The warp instructions that one SM can start in a cycle, by the throughput
  /// table of NVIDIA's programming guide.
  std::optional<double> peak(unsigned SM) const;
};

} // namespace nvptx_passes

#endif
