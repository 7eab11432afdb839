// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptx-dedup-kernels: one body for identical kernels.

#ifndef NVPTX_PASSES_DEDUPKERNELS_H
#define NVPTX_PASSES_DEDUPKERNELS_H

#include "nvptx-passes/FoldMap.h"
#include "llvm/IR/PassManager.h"

namespace nvptx_passes {

enum class DedupMode {
  /// Every name stays, as a thin entry that calls the one body.
  Merge,
  /// Duplicates are removed; see FoldMap::fromModule.
  Fold,
  /// Nothing changes; remarks name the twins.
  Report,
};

struct DedupKernelsOptions {
  DedupMode Mode = DedupMode::Merge;
  /// If not empty, the file that the fold map is written to.
  std::string MapFile;
  /// What the map is filed under there, such as "sm_90". If empty, the
  /// "target-cpu" of the module's functions.
  std::string Architecture = {};
};

class DedupKernelsPass : public llvm::PassInfoMixin<DedupKernelsPass> {
public:
  explicit DedupKernelsPass(DedupKernelsOptions Options = {})
      : Options(std::move(Options)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
  static bool isRequired() { return true; }

private:
  DedupKernelsOptions Options;
};

} // namespace nvptx_passes

#endif
