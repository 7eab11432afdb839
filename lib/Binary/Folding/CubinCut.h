// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes kernels out of a cubin and adds twins to it, as if its PTX had had just
// those entries.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CUBINCUT_H
#define NVPTX_PASSES_BINARY_FOLDING_CUBINCUT_H

#include "Binary/Folding/PTXTwins.h"
#include "Binary/Object/Cubin.h"
#include "llvm/ADT/BitVector.h"

namespace nvptx_passes {

struct CubinSelection {
  /// Each is a copy of the cubin's kernel `Kept`, which may be its own name.
  std::vector<CutEntry> Kernels;
  /// The symbols of the variables and the driver's functions that go.
  llvm::BitVector Dropped;
  /// Of the __constant__ variables, only their size is to be left.
  bool ClearsConstants = false;
  /// The variables that are to have the full TableAlignment; may be empty.
  llvm::BitVector Aligned = {};
};

/// For a cubin that whyNotCuttable accepts. Fails if what stays refers to what
/// goes.
llvm::Expected<std::string> withOnly(const Cubin &C,
                                     const CubinSelection &Wanted);

/// Adds the twins that were \p Cut from the PTX. Fails on anything that it
/// cannot account for; then assemble the whole PTX.
llvm::Expected<std::string> restoreTwins(llvm::StringRef CubinBytes,
                                         llvm::ArrayRef<CutEntry> Cut);

} // namespace nvptx_passes

#endif
