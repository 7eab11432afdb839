// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compiles one source file of an nvcc command with clang.

#ifndef NVPTX_PASSES_NVCC_COMPILE_H
#define NVPTX_PASSES_NVCC_COMPILE_H

#include "Measure/Report/CodeReport.h"
#include "Nvcc/ClangCommands.h"

namespace nvptx_passes {

struct CompiledFile {
  /// The object, or the device code that was asked for.
  std::string Path;
  /// The dependency files of clang's passes, if the command wants one.
  Words Dependencies;
  /// All that the steps have printed, and that a user should see.
  std::string Messages;
  /// A line for each kernel and variable of the device code.
  std::string DeviceSymbols;
  /// Of the final code, if the setup asks for one.
  CodeReport Report = {};
};

struct FileCompiler {
  /// Writes only in \p Folder, and prints nothing. Any error but an AbortedRun
  /// is a reason to use nvcc.
  llvm::Expected<CompiledFile> compile(llvm::StringRef Source,
                                       llvm::StringRef Folder) const;

  const ClangSetup &Setup;
  llvm::StringRef Nvcc;
  const NvccCommand &Command;
  /// Sees each command before it runs, perhaps in another thread.
  llvm::function_ref<void(llvm::ArrayRef<std::string>)> Announce;
};

} // namespace nvptx_passes

#endif
