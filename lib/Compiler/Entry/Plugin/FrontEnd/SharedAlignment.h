// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives accesses to shared memory the alignment that nvcc assumes for them.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_SHAREDALIGNMENT_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_SHAREDALIGNMENT_H

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace nvptx_passes {

/// Must see each declaration before clang's code generator does.
std::unique_ptr<clang::ASTConsumer> alignSharedAsInNvcc();

} // namespace nvptx_passes

#endif
