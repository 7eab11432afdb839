// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptx-lower-unreachable: make ptxas see the control flow that LLVM saw.

#ifndef NVPTX_PASSES_LOWERUNREACHABLE_H
#define NVPTX_PASSES_LOWERUNREACHABLE_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace nvptx_passes {

enum class UnreachableMode { Auto, Trap, Exit };

struct LowerUnreachableOptions {
  UnreachableMode Mode = UnreachableMode::Auto;
  unsigned SM = 0;  ///< Overrides the target: 60 for sm_60.
  unsigned PTX = 0; ///< Overrides the target: 74 for PTX 7.4.
};

class LowerUnreachablePass : public llvm::PassInfoMixin<LowerUnreachablePass> {
public:
  explicit LowerUnreachablePass(LowerUnreachableOptions Options = {},
                                const llvm::TargetMachine *TM = nullptr)
      : Options(Options), TM(TM) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
  static bool isRequired() { return true; }

private:
  LowerUnreachableOptions Options;
  const llvm::TargetMachine *TM;
  const llvm::Module *WarnedAbout = nullptr;
};

} // namespace nvptx_passes

#endif
