// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes an error of source that means something else to clang than to nvcc, so
// that nvcc-clang gives the file away.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_NVCCONLY_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_NVCCONLY_H

#include <memory>

namespace clang {
class ASTConsumer;
class Preprocessor;
} // namespace clang

namespace nvptx_passes {

std::unique_ptr<clang::ASTConsumer> rejectNvccOnly(clang::Preprocessor &PP);

} // namespace nvptx_passes

#endif
