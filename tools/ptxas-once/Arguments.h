// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What ptxas-once makes of a ptxas command line.

#ifndef NVPTX_PASSES_TOOLS_PTXAS_ONCE_ARGUMENTS_H
#define NVPTX_PASSES_TOOLS_PTXAS_ONCE_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace nvptx_passes {

struct Arguments {
  explicit Arguments(llvm::ArrayRef<char *> All);

  /// All but this tool's own options, for a run of ptxas as it was asked for.
  std::vector<llvm::StringRef> Unchanged;
  /// The same without the input and output.
  std::vector<llvm::StringRef> Flags;
  llvm::StringRef Input, Output = "elf.o", GPU;
  /// Where in Unchanged the argument is that Output is the end of.
  std::optional<size_t> OutputIndex;
  /// Why the work cannot be split; empty if all is understood.
  std::string NotUnderstood;

  llvm::StringRef RealPtxas;
  bool Explain = false, Help = false, Version = false;
};

} // namespace nvptx_passes

#endif
