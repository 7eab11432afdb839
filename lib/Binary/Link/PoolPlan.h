// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which kernels go to which pool.

#ifndef NVPTX_PASSES_BINARY_LINK_POOLPLAN_H
#define NVPTX_PASSES_BINARY_LINK_POOLPLAN_H

#include "Binary/Link/Survey.h"

namespace nvptx_passes {

/// The copies of one kernel, in the order of the inputs. They are the same in
/// each image that two of them have.
using CopyGroup = std::vector<KernelCopy *>;

/// In a position-independent file, each address also needs a relocation.
constexpr uint64_t AddressBytes = 24;

struct PlannedPool {
  /// About what its kernels take in its first user, and in all of them.
  uint64_t storedBytes() const;
  uint64_t freedBytes() const;
  /// What it costs besides its images.
  uint64_t overhead(llvm::ArrayRef<FatbinSurvey> Inputs) const;

  /// In their order. The first has every group, and so has each of the others
  /// unless the first's images suit them all.
  std::vector<unsigned> Users;
  /// No name is in two of them.
  std::vector<CopyGroup> Groups;
  llvm::StringSet<> Names;
};
using PoolPlan = std::vector<PlannedPool>;

/// Gives each kernel that is in no pool its reason to be kept.
PoolPlan planPools(llvm::MutableArrayRef<FatbinSurvey> Inputs);

void keepCopies(llvm::ArrayRef<KernelCopy *> Copies, llvm::StringRef Why);

} // namespace nvptx_passes

#endif
