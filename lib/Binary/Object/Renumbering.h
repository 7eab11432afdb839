// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The indices of a table after each entry was dropped, kept, or repeated in
// place:
//
//   a b c  with the counts  1 0 2   ->   a c c

#ifndef NVPTX_PASSES_BINARY_OBJECT_RENUMBERING_H
#define NVPTX_PASSES_BINARY_OBJECT_RENUMBERING_H

#include "llvm/ADT/ArrayRef.h"

namespace nvptx_passes {

class Renumbering {
public:
  explicit Renumbering(llvm::ArrayRef<unsigned> Counts = {}) {
    for (unsigned Count : Counts)
      Starts.push_back(Starts.back() + Count);
  }

  uint64_t size() const { return Starts.back(); }
  /// How many new entries come before those of \p Old.
  uint64_t before(uint64_t Old) const {
    return Starts[std::min<uint64_t>(Old, Starts.size() - 1)];
  }
  /// 0 for an index past the end.
  unsigned copiesOf(uint64_t Old) const {
    return before(Old + 1) - before(Old);
  }
  /// The new index of that \p Copy. An entry that is not repeated is common to
  /// all copies of those that are.
  unsigned follow(uint64_t Old, unsigned Copy = 0) {
    HasDangled |= !copiesOf(Old);
    return !copiesOf(Old) ? 0 : before(Old) + (Copy < copiesOf(Old) ? Copy : 0);
  }

  /// Whether an index was followed to an entry that is dropped.
  bool HasDangled = false;

private:
  std::vector<uint64_t> Starts = {0};
};

} // namespace nvptx_passes

#endif
