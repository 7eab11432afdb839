// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With LTO, clang would optimise each file before the link, and the rewrites
// could only follow. So clang's optimiser is given an empty module, and the
// device linker optimises once, with the rewrites in their places.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_HOSTS_DEFERRAL_H
#define NVPTX_PASSES_COMPILER_ENTRY_HOSTS_DEFERRAL_H

#include "Compiler/Pipeline/Passes.h"

namespace nvptx_passes {

/// Registers the extension points of \p P with a clang that writes IR for a
/// device linker with the plugin. Those at the start still run in clang.
void registerDeferringExtensionPoints(llvm::PassBuilder &PB,
                                      const std::shared_ptr<const Plan> &P);

/// Whether code must wait for the end of the linker's pipeline. With debug info
/// no launch check follows, and the back end lacks the intrinsics of virtual
/// function elimination.
bool mustGenerateLast(const llvm::Module &M);

/// The highest level at which an input of the link was to be optimised. None if
/// all have been.
std::optional<unsigned> takeDeferredLevel(llvm::Module &Linked);

} // namespace nvptx_passes

#endif
