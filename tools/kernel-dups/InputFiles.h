// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The files that an argument stands for: itself, or those in a folder or wheel.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_DUPS_INPUTFILES_H
#define NVPTX_PASSES_TOOLS_KERNEL_DUPS_INPUTFILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace nvptx_passes {

struct InputFile {
  /// Its path, or "a.whl(pkg/lib.so)".
  std::string Name;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  /// Name is a path by which a command could change it.
  bool IsOnDisk;
};

/// Gives \p Take each file in turn. In a folder or a wheel, only ELF files,
/// archives, fatbins and PTX count, and no symbolic link is followed.
llvm::Error forEachInputFile(const std::string &Path,
                             llvm::function_ref<llvm::Error(InputFile)> Take);

} // namespace nvptx_passes

#endif
