// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which kernels go to which pool.

#ifndef NVPTX_PASSES_BINARY_LINK_POOLPLAN_H
#define NVPTX_PASSES_BINARY_LINK_POOLPLAN_H

#include "Binary/Link/Survey.h"
#include <map>

namespace nvptx_passes {

/// The copies of one kernel, in the order of the inputs. They are the same in
/// each image that two of them have.
using CopyGroup = std::vector<KernelCopy *>;

/// The kernels of each pool, by the inputs that all have each of them. No name
/// is in two groups of a pool.
using PoolPlan = std::map<std::vector<unsigned>, std::vector<CopyGroup>>;

/// Gives each kernel that is in no pool its reason to be kept.
PoolPlan planPools(llvm::MutableArrayRef<FatbinSurvey> Inputs);

void keepCopies(llvm::ArrayRef<KernelCopy *> Copies, llvm::StringRef Why);

} // namespace nvptx_passes

#endif
