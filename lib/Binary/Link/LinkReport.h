// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a link has saved, and why the other repeats stay.

#ifndef NVPTX_PASSES_BINARY_LINK_LINKREPORT_H
#define NVPTX_PASSES_BINARY_LINK_LINKREPORT_H

#include <cstdint>
#include <string>
#include <vector>

namespace nvptx_passes {

struct LinkReport {
  struct KeptRepeat {
    std::string Place, Name, Why;
    uint64_t Bytes;
  };

  /// One line; empty if there is no device code to speak of.
  std::string summary() const;
  /// The Notes, and the repeats that stay, by their reason.
  std::vector<std::string> details() const;

  /// Of the device code, as it is stored.
  uint64_t BytesBefore = 0, BytesAfter = 0;
  uint64_t MovedCopies = 0;
  std::vector<KeptRepeat> Kept;
  /// Why the link is the one that was asked for, if it is.
  std::string WhyUnchanged;
  std::vector<std::string> Notes;
};

} // namespace nvptx_passes

#endif
