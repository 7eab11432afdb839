// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells the passes which classes must not be copied bit by bit.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_CLASSMARKERS_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_CLASSMARKERS_H

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace nvptx_passes {

/// Must see the end of the file before clang's code generator does.
std::unique_ptr<clang::ASTConsumer>
markClassArguments(clang::CompilerInstance &Clang);

} // namespace nvptx_passes

#endif
