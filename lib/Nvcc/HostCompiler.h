// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The flags with which clang stands in for nvcc's host compiler.

#ifndef NVPTX_PASSES_NVCC_HOSTCOMPILER_H
#define NVPTX_PASSES_NVCC_HOSTCOMPILER_H

#include "Nvcc/Options.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

/// For clang.
struct PassFlags {
  Words BothSides, HostOnly;
  /// The headers to include first.
  Words Includes;
  /// Lines that define macros which clang's CUDA headers must not see.
  std::string LateMacros;
  /// As UniqueSymbols.h describes.
  bool HasUniqueSymbols = false;
};

/// \p Given are those of a preprocessor step of nvcc; \p Headers is the
/// toolkit's folder among them. A flag that is not known is an error.
llvm::Expected<PassFlags> translateHostFlags(llvm::ArrayRef<std::string> Given,
                                             llvm::StringRef Headers);

/// Asks \p Compiler what it does by default under the flags \p Given: its
/// target, its standard library and its hardening.
llvm::Expected<PassFlags> defaultsOf(llvm::StringRef Compiler,
                                     llvm::ArrayRef<std::string> Given);

} // namespace nvptx_passes

#endif
