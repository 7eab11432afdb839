// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The ptxas that will assemble a module, and what it says each function needs.

#ifndef NVPTX_PASSES_TOOLKIT_ASSEMBLER_H
#define NVPTX_PASSES_TOOLKIT_ASSEMBLER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

struct Resources {
  unsigned Registers = 0, StackBytes = 0;
};

struct Assembler {
  /// Empty if none was found.
  std::string Program;
  /// Without the GPU, the input and the output.
  std::vector<std::string> Flags;
  /// Whether the real run is known to have just these flags.
  bool FlagsAreKnown = false;

  bool isRelocatable() const;

  /// What the functions \p Names of \p PTX need, their callees included.
  llvm::Expected<llvm::StringMap<Resources>>
  measure(llvm::StringRef PTX, llvm::ArrayRef<llvm::StringRef> Names) const;
};

} // namespace nvptx_passes

#endif
