// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a kernel's author could promise of its pointers, to get faster accesses.
// These are only advice: nothing here proves that the promise is true.

#ifndef NVPTX_PASSES_COMPILER_ANALYSIS_MEMORY_MISSINGPROMISES_H
#define NVPTX_PASSES_COMPILER_ANALYSIS_MEMORY_MISSINGPROMISES_H

#include "llvm/IR/Instructions.h"

namespace nvptx_passes {

struct MissingPromise {
  const llvm::Argument *Pointer;
  /// The first access that would gain.
  const llvm::Instruction *At;
  /// The alignment that would make accesses wider, or 0 for `restrict`.
  unsigned Alignment = 0;
  /// The alignment pays only together with `restrict`.
  bool IsInterleaved = false;
};

/// At most one of each kind for a parameter.
llvm::SmallVector<MissingPromise> missingPromisesOf(llvm::Function &Kernel);

} // namespace nvptx_passes

#endif
