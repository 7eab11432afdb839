// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the functions of a PTX file do with the addresses of its variables.

#ifndef NVPTX_PASSES_BINARY_FOLDING_ADDRESSUSES_H
#define NVPTX_PASSES_BINARY_FOLDING_ADDRESSUSES_H

#include "Binary/Folding/PTXTwins.h"
#include "llvm/ADT/StringMap.h"

namespace nvptx_passes {

/// Each includes those before it.
enum class AddressUse {
  /// Only loaded from, or given to the driver. No kernel could tell a copy of
  /// the
  /// variable from it.
  Read,
  /// May be left where another kernel finds it.
  Escapes,
  /// Is the value of a variable, through which any kernel can reach it.
  InData,
  Written,
};

/// For each variable that one of \p Entries uses.
llvm::StringMap<AddressUse> addressUsesIn(const PTXModule &M,
                                          llvm::ArrayRef<PTXEntry> Entries);

} // namespace nvptx_passes

#endif
