// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A ptxas command line, taken apart.

#ifndef NVPTX_PASSES_TOOLKIT_PTXASCOMMAND_H
#define NVPTX_PASSES_TOOLKIT_PTXASCOMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace nvptx_passes {

struct PtxasCommand {
  /// \p All lacks the program's name. The result points into its strings.
  explicit PtxasCommand(llvm::ArrayRef<llvm::StringRef> All);

  /// Every argument, for a run of ptxas as it was asked for.
  std::vector<llvm::StringRef> Unchanged;
  /// The same without the input and output.
  std::vector<llvm::StringRef> Flags;
  llvm::StringRef Input, Output = "elf.o", GPU;
  /// Where in Unchanged the argument is that Output is the end of.
  std::optional<size_t> OutputIndex;
  /// Why the work cannot be split; empty if all is understood.
  std::string NotUnderstood;

  bool Help = false, Version = false;
};

} // namespace nvptx_passes

#endif
