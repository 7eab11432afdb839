// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Identical code folding in a cubin. Kernels that are twins keep their own
// symbols, section headers and attributes, so the driver still tells them
// apart, but their headers point at one copy of the bytes:
//
//   .text.a at 0x400, .text.b at 0x900    ->    .text.a and .text.b at 0x400
//
// CubinLayout.h says when that is sound.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CUBINTWINS_H
#define NVPTX_PASSES_BINARY_FOLDING_CUBINTWINS_H

#include "Binary/Folding/CubinLayout.h"

namespace nvptx_passes {

/// What stands for a symbol that is not the kernel's own.
using SymbolNamer = llvm::function_ref<std::string(uint32_t)>;

/// All of \p Kernel but its code and its name: constant banks, relocations,
/// shared memory, attributes. Two kernels of one cubin are twins if their code
/// and these are equal.
std::string describeKernel(const Cubin &C, const CubinKernel &Kernel,
                           SymbolNamer NameOf = nullptr);

struct FoldedCubin {
  /// Nothing if the cubin stays as it is.
  NewBytes Bytes;
  /// Why it does, although it has twins.
  std::string WhyDeclined;
};

/// Points the code and constant banks of each kernel at those of its first
/// twin. Sections that the driver relocates stay apart.
llvm::Expected<FoldedCubin> foldTwins(llvm::StringRef CubinBytes,
                                      LayoutPolicy Policy);

/// A cubin that was just written, folded if its layout is verified.
llvm::Expected<std::string> withTwinsFolded(llvm::Expected<std::string> Bytes);

/// Whether section \p Index of \p Kernel may use the bytes of a twin's.
bool canFoldSection(const Cubin &C, const CubinKernel &Kernel, unsigned Index);

} // namespace nvptx_passes

#endif
