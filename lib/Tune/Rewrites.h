// The rewrites of ptx-tune. Each returns whether it changed anything.

#ifndef NVPTX_PASSES_TUNE_REWRITES_H
#define NVPTX_PASSES_TUNE_REWRITES_H

#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"

namespace nvptx_passes {

constexpr const char *TunePassName = "ptx-tune";

bool keepArraysInRegisters(llvm::Function &F,
                           llvm::FunctionAnalysisManager &FAM);
bool overlapLoads(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
bool narrowLoopCounters(llvm::Function &F, bool IsKernel,
                        llvm::FunctionAnalysisManager &FAM);
bool specializeMatrixAccesses(llvm::Function &F, bool IsKernel);
bool narrowAtomicScopes(llvm::Module &M);

/// The space that \p Pointer is known to point into, or the generic one.
unsigned provenSpaceOf(const llvm::Value *Pointer, bool InKernel);

} // namespace nvptx_passes

#endif
