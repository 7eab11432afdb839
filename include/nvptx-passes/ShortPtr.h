// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptx-short-ptr: 32-bit pointers in registers, with memory and the ABI as they
// were.

#ifndef NVPTX_PASSES_SHORTPTR_H
#define NVPTX_PASSES_SHORTPTR_H

#include "llvm/IR/PassManager.h"

namespace nvptx_passes {

/// With no space chosen, the pass takes those of an earlier run on the module,
/// or else the ones that measure best.
struct ShortPtrOptions {
  bool Shared = false;
  bool Local = false;
  bool Const = false;
};

class ShortPtrPass : public llvm::PassInfoMixin<ShortPtrPass> {
public:
  explicit ShortPtrPass(ShortPtrOptions Options = {}) : Options(Options) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
  static bool isRequired() { return true; }

  /// Whether the pass narrowed \p M before. This outlives llc's replacing the
  /// module's data layout by its own.
  static bool ranOn(const llvm::Module &M);

private:
  ShortPtrOptions Options;
};

} // namespace nvptx_passes

#endif
