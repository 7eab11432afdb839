// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells the passes which constants the file's launches give each kernel.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_LAUNCHMARKERS_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_LAUNCHMARKERS_H

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace nvptx_passes {

/// Must see the end of the file before clang's code generator does.
std::unique_ptr<clang::ASTConsumer>
markLaunchConstants(clang::CompilerInstance &Clang);

} // namespace nvptx_passes

#endif
