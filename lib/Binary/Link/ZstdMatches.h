// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The matches that a compressor has chosen, read from its zstd frame. libzstd
// can write a frame from such a list, but cannot give the list back.

#ifndef NVPTX_PASSES_BINARY_LINK_ZSTDMATCHES_H
#define NVPTX_PASSES_BINARY_LINK_ZSTDMATCHES_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace nvptx_passes {

/// In the expanded bytes, Length of them at Start repeat those Distance before.
struct ZstdMatch {
  uint32_t Start, Length, Distance;
};

struct ZstdMatches {
  /// Nothing if \p Frame is not a frame of less than 2 GiB. The matches of a
  /// damaged frame are in order, but may point anywhere.
  static std::optional<ZstdMatches> of(llvm::StringRef Frame);

  std::vector<ZstdMatch> Matches;
  /// Where each block ends, and the next gets its own entropy tables.
  std::vector<uint32_t> BlockEnds;
};

} // namespace nvptx_passes

#endif
