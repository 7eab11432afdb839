// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptx-legalize-warp: shuffles and votes in the form that the target accepts.

#ifndef NVPTX_PASSES_LEGALIZEWARP_H
#define NVPTX_PASSES_LEGALIZEWARP_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace nvptx_passes {

class LegalizeWarpPass : public llvm::PassInfoMixin<LegalizeWarpPass> {
public:
  /// Where nothing names an SM, a later llc may, and the code is left for it;
  /// unless \p TM \p GeneratesCode itself, for its default SM.
  explicit LegalizeWarpPass(const llvm::TargetMachine *TM = nullptr,
                            bool GeneratesCode = false)
      : TM(TM), GeneratesCode(GeneratesCode) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>);
  static bool isRequired() { return true; }

private:
  const llvm::TargetMachine *TM;
  bool GeneratesCode;
};

} // namespace nvptx_passes

#endif
