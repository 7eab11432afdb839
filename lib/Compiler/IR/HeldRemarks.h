// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The launch check may replace the code that a remark describes. So the driver
// has remarks held in the module, and gives only those of the build it keeps.

#ifndef NVPTX_PASSES_COMPILER_IR_HELDREMARKS_H
#define NVPTX_PASSES_COMPILER_IR_HELDREMARKS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

namespace nvptx_passes {

/// It belongs to no context.
struct HeldRemark {
  std::string Pass, Name, Function, File, Folder;
  unsigned Line = 0, Column = 0;
  bool IsMissed = false;
  /// Keys and values, by turns.
  std::vector<std::string> Arguments;
};

/// From now on, \p M and its snapshots hold the remarks of the rewrites.
void holdRemarks(llvm::Module &M);
bool holdsRemarks(const llvm::Module &M);

void hold(llvm::Module &M, const llvm::DiagnosticInfoIROptimization &Remark);
/// Also ends the holding.
std::vector<HeldRemark> takeHeldRemarks(llvm::Module &M);
void release(llvm::ArrayRef<HeldRemark> Remarks, llvm::LLVMContext &Ctx);

} // namespace nvptx_passes

#endif
