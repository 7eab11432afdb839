// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads a ZIP file, as a Python wheel is one.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_DUPS_ZIP_H
#define NVPTX_PASSES_TOOLS_KERNEL_DUPS_ZIP_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace nvptx_passes {

struct ZipMember {
  /// Its first \p Limit bytes. All of them are checked against its checksum.
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  expand(uint64_t Limit) const;

  llvm::StringRef Name, Stored;
  uint64_t Size;
  uint32_t Checksum;
  uint16_t Method, Flags;
};

bool looksLikeZip(llvm::StringRef Bytes);
/// The result points into \p Bytes.
llvm::Expected<std::vector<ZipMember>> readZip(llvm::StringRef Bytes);

} // namespace nvptx_passes

#endif
