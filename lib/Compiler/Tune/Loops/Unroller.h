// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one mechanism that copies the rounds of a loop. The rewrites are policies
// over it: they say which loops, and how often.

#ifndef NVPTX_PASSES_COMPILER_TUNE_LOOPS_UNROLLER_H
#define NVPTX_PASSES_COMPILER_TUNE_LOOPS_UNROLLER_H

#include "Compiler/Rewrite/Rewrites.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace nvptx_passes {

/// Whether \p L can be copied, has no unrolling pragma, and has not been
/// unrolled here.
bool mayChooseUnrolling(const llvm::Loop &L);

/// Whether the rounds of \p L can be counted beforehand, with no division by a
/// variable.
bool isCheapToCount(llvm::Loop &L, llvm::ScalarEvolution &SE);

/// Gives \p L a preheader, exits of its own, and a phi for each value that
/// leaves.
void canonicalize(llvm::Loop &L, llvm::FunctionAnalysisManager &FAM);

/// Unrolls all rounds of \p Loops, inner ones first. A loop whose rounds LLVM
/// cannot bound by then stays.
void unrollWhole(llvm::Function &F, llvm::ArrayRef<llvm::Loop *> Loops,
                 RewriteContext &Context);

/// Unrolls each of \p Loops, which are innermost, \p Factor times; a factor of
/// 1 keeps LLVM and ptxas from unrolling it. \p Report gets the header of each,
/// and why it stayed as it was, or null.
void unrollBy(
    unsigned Factor, llvm::ArrayRef<llvm::Loop *> Loops,
    RewriteContext &Context,
    llvm::function_ref<void(llvm::BasicBlock &, const char *)> Report);

} // namespace nvptx_passes

#endif
