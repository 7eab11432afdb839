// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How clang, llc and opt reach the driver.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_HOSTS_HOOK_H
#define NVPTX_PASSES_COMPILER_ENTRY_HOSTS_HOOK_H

#include "Compiler/Pipeline/Passes.h"
#include "llvm/Target/TargetMachine.h"

namespace nvptx_passes {

/// Puts into the host's optimiser what belongs there. \p Given is what
/// \p Pipeline parses to.
void registerWithOptimizer(llvm::PassBuilder &PB, llvm::StringRef Pipeline,
                           const Plan &Given);

/// Takes up what the plugin's front end has left on the IR, and under
/// nvcc-clang makes the module fit nvcc's objects. It is registered last, to
/// run first.
void registerAfterFrontEnd(llvm::PassBuilder &PB);

/// What the plugin does just before clang or llc generates code. Returns true
/// if that is done, or must not be; errors go to the module's context.
bool runBeforeCodeGen(llvm::StringRef Pipeline, llvm::Module &M,
                      llvm::TargetMachine &TM, llvm::CodeGenFileType FileType,
                      llvm::raw_pwrite_stream &OS);

} // namespace nvptx_passes

#endif
