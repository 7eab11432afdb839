// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Work on all cores that can fail.

#ifndef NVPTX_PASSES_BINARY_LINK_JOBS_H
#define NVPTX_PASSES_BINARY_LINK_JOBS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/Parallel.h"

namespace nvptx_passes {

/// The error is that of the first job that fails.
inline llvm::Error forEachJob(size_t Count,
                              llvm::function_ref<llvm::Error(size_t)> Work) {
  std::vector<std::optional<llvm::Error>> Failures(Count);
  llvm::parallelFor(0, Count, [&](size_t Job) { Failures[Job] = Work(Job); });
  llvm::Error First = llvm::Error::success();
  for (std::optional<llvm::Error> &Failure : Failures)
    if (First)
      consumeError(std::move(*Failure));
    else
      First = std::move(*Failure);
  return First;
}

} // namespace nvptx_passes

#endif
