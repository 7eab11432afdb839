// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How many registers the values of a function need at once.

#ifndef NVPTX_PASSES_COMPILER_ANALYSIS_GROWTH_REGISTERPRESSURE_H
#define NVPTX_PASSES_COMPILER_ANALYSIS_GROWTH_REGISTERPRESSURE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace nvptx_passes {

/// In 32-bit registers. Predicates have registers of their own, and count 0.
unsigned registersOf(const llvm::Instruction &Value);

/// An estimate, without the registers of callees.
class RegisterPressure {
public:
  explicit RegisterPressure(llvm::Function &F);

  /// The values of other blocks that \p BB or a later block needs.
  llvm::ArrayRef<llvm::Instruction *>
  liveInto(const llvm::BasicBlock *BB) const;
  unsigned peakIn(const llvm::BasicBlock &BB) const;
  unsigned peak() const;

private:
  void markLive(llvm::Instruction &Value);

  const llvm::Function &F;
  llvm::DenseMap<const llvm::BasicBlock *, std::vector<llvm::Instruction *>>
      LiveIn;
};

} // namespace nvptx_passes

#endif
