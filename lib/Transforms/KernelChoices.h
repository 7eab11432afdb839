// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rewrites turned on or off for one kernel. The choices are kept in the module,
// by name, so they reach every pass and do not tell twins apart.

#ifndef NVPTX_PASSES_TRANSFORMS_KERNELCHOICES_H
#define NVPTX_PASSES_TRANSFORMS_KERNELCHOICES_H

#include "Transforms/Rewrites.h"

namespace nvptx_passes {

/// Replaces what \p M says of the function \p Name.
void recordRewriteChoice(llvm::Module &M, llvm::StringRef Name, RewriteSet On,
                         RewriteSet Off);

/// The rewrites for each function that \p M defines. Code that several kernels
/// reach gets only those that all of them want.
llvm::DenseMap<llvm::Function *, RewriteSet>
rewritesByFunction(llvm::Module &M, RewriteSet Default);

} // namespace nvptx_passes

#endif
