// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lets traits and concepts see the functions of both the host and the device.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_UNEVALUATEDCALLS_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_UNEVALUATEDCALLS_H

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace nvptx_passes {

std::unique_ptr<clang::ASTConsumer> allowUnevaluatedCalls();

} // namespace nvptx_passes

#endif
