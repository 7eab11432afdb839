// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of the plugin that sees CUDA source. From 22 on, clang loads a pass
// plugin before it parses, and so finds a plugin for its front end there too.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_FRONTEND_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_FRONTEND_H

#include <string>

namespace nvptx_passes {

/// Does nothing in a program other than clang. \p Pipeline gives the text of
/// -ptx-passes, once the options are read.
void registerFrontEnd(std::string (*Pipeline)());

} // namespace nvptx_passes

#endif
