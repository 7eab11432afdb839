// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The ptxas that will assemble a module, and what it says each function needs.

#ifndef NVPTX_PASSES_BINARY_ASSEMBLER_ASSEMBLER_H
#define NVPTX_PASSES_BINARY_ASSEMBLER_ASSEMBLER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

struct Resources {
  unsigned Registers = 0;
  /// The bytes of stack of the function, and of each that it may call. A copy
  /// of a function counts under the name of its original.
  llvm::StringMap<unsigned> Frames;
  /// The bytes that its spills store and load, those of its callees included.
  unsigned SpillBytes = 0;
  /// Of a kernel's own machine code.
  unsigned Instructions = 0;

  unsigned stackBytes() const;
};

struct Assembler {
  /// Empty if none was found.
  std::string Program;
  /// Without the GPU, the input and the output.
  std::vector<std::string> Flags;
  /// Whether the real run is known to have just these flags.
  bool FlagsAreKnown = false;
  /// The PTX is the product, and someone else will assemble it.
  bool RunsLater = false;

  /// Adds the flags that the user has named. If there are any, all are known.
  void addGivenFlags(llvm::ArrayRef<std::string> Given);

  bool isRelocatable() const;
  /// Whether it is certain that nothing will be linked to the result.
  bool isWholeProgram() const;

  /// What the functions \p Names of \p PTX need, their callees included. The
  /// \p GPU is by default the one that the PTX names.
  llvm::Expected<llvm::StringMap<Resources>>
  measure(llvm::StringRef PTX, llvm::ArrayRef<llvm::StringRef> Names,
          llvm::StringRef GPU = "") const;
};

/// The registers of each function of a cubin.
llvm::Expected<llvm::StringMap<unsigned>> registersIn(llvm::StringRef Bytes);

} // namespace nvptx_passes

#endif
