// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What each way of removing repeats would save in the files as they are.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_DUPS_REMEDIES_H
#define NVPTX_PASSES_TOOLS_KERNEL_DUPS_REMEDIES_H

#include "InputFiles.h"
#include "llvm/Support/JSON.h"

namespace nvptx_passes {

struct Remedy {
  llvm::StringRef Name;
  /// After compression.
  uint64_t SavedBytes;
  std::string Command;
};

struct Remedies {
  /// The files have been read without an error.
  static Remedies estimate(llvm::ArrayRef<InputFile> Files);

  std::string text() const;
  void writeJSON(llvm::json::OStream &J) const;

  /// Of all the cubins and fatbins that a remedy could apply to.
  uint64_t DeviceBytes = 0;
  std::vector<Remedy> All;
};

} // namespace nvptx_passes

#endif
