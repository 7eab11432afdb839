// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The rules of nvcc for declarations, which hold under nvcc-clang.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_NVCCDECLARATIONS_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_NVCCDECLARATIONS_H

#include "Nvcc/PluginJob.h"
#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace nvptx_passes {

/// Adds the attribute that AsNvcc.h puts beside `shared`.
void registerSharedAttribute();

/// Must see each declaration before clang generates its code.
std::unique_ptr<clang::ASTConsumer> declarationsAsInNvcc(const PluginJob &Job);

} // namespace nvptx_passes

#endif
