// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptx-tune: exact rewrites for the slow spots that LLVM's pipeline leaves.

#ifndef NVPTX_PASSES_TUNE_H
#define NVPTX_PASSES_TUNE_H

#include "llvm/IR/PassManager.h"

namespace nvptx_passes {

struct TuneOptions {
  /// Unroll the loops that keep a small array out of registers.
  bool Arrays = true;
  /// Unroll short loops further, so that their loads overlap.
  bool Loops = true;
  /// Make 64-bit loop counters 32-bit where their values fit.
  bool Counters = true;
  /// Tell matrix loads and stores which address space they access.
  bool Matrices = true;
  /// Make CUDA's atomicCAS relaxed, as CUDA defines it.
  bool Atomics = true;
};

class TunePass : public llvm::PassInfoMixin<TunePass> {
public:
  explicit TunePass(TuneOptions Options = {}) : Options(Options) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;

private:
  TuneOptions Options;
};

} // namespace nvptx_passes

#endif
