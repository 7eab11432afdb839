// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compresses an image from which little was cut, without searching it anew.

#ifndef NVPTX_PASSES_BINARY_LINK_RECOMPRESS_H
#define NVPTX_PASSES_BINARY_LINK_RECOMPRESS_H

#include "Binary/Object/Fatbin.h"

namespace nvptx_passes {

/// A zstd frame for \p New, made from \p OldFrame, which expands to \p Old.
/// Nothing if too little of that is of use.
std::optional<std::string> recompress(llvm::StringRef OldFrame,
                                      llvm::StringRef Old, llvm::StringRef New);

/// As Packed.encode(New), where \p Old are the contents of \p Packed.
llvm::Expected<std::string> encodeEdited(const FatbinImage &Packed,
                                         llvm::StringRef Old,
                                         llvm::StringRef New);

} // namespace nvptx_passes

#endif
