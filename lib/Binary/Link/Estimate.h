// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What folding and pooling would save, without the work of compressing.

#ifndef NVPTX_PASSES_BINARY_LINK_ESTIMATE_H
#define NVPTX_PASSES_BINARY_LINK_ESTIMATE_H

#include "Binary/Link/Pooling.h"

namespace nvptx_passes {

struct EstimatedSavings {
  /// For each input, by folding the twins in each cubin.
  std::vector<uint64_t> ByFolding;
  /// By poolKernels.
  uint64_t ByPooling = 0;
};

llvm::Expected<EstimatedSavings>
estimateSavings(llvm::ArrayRef<PoolingInput> Inputs);

} // namespace nvptx_passes

#endif
