// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves each kernel that several fatbins have into a pool: a new fatbin with
// only the strings and tables that its kernels use. A pool has the kernels that
// just the same fatbins had, so a file loads little code but its own.
//
//   a: k1 k2 k3    b: k1 k2    c: k2    ->    a: k3    ab: k1    abc: k2

#ifndef NVPTX_PASSES_BINARY_LINK_POOLING_H
#define NVPTX_PASSES_BINARY_LINK_POOLING_H

#include "Binary/Link/HostVariables.h"
#include "Binary/Link/Tables.h"

namespace nvptx_passes {

struct PoolingInput {
  const Fatbin *Code;
  /// For messages.
  std::string Place;
  /// Why no kernel may leave; empty if some may.
  llvm::StringRef WhyFixed = "";
  const HostVariables *Host = nullptr;
};

struct Pooling {
  /// What one input takes from one pool.
  struct Borrowing {
    unsigned Pool;
    std::vector<uint64_t> NameHashes;
    /// Its images; empty if they are just those of the pool's first fatbin.
    std::vector<ImagePart> Parts;
  };
  struct Remainder {
    NewBytes Code;
    std::vector<Borrowing> Loans;
  };
  /// A kernel that an earlier fatbin or a pool has too, under that name or with
  /// that code.
  struct KeptCopy {
    unsigned Input;
    std::string Name, Why;
    /// About what it takes, after compression.
    uint64_t Bytes;
  };

  /// One for each input.
  std::vector<Remainder> Remainders;
  /// Each is a fatbin, and perhaps a second with the images that only some of
  /// its users have.
  std::vector<std::string> Pools;
  std::vector<KeptCopy> Kept;
};

/// Twins within one fatbin are folded too. The result is never larger than
/// \p Inputs, and depends on nothing else.
llvm::Expected<Pooling> poolKernels(llvm::ArrayRef<PoolingInput> Inputs);

} // namespace nvptx_passes

#endif
