// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A fatbin: a 16-byte header, then images (cubins, PTX, LTO IR), each behind a
// header of its own. NVIDIA does not document it; Fatbin.cpp lists the fields
// that are read, and every other byte is copied as it is.

#ifndef NVPTX_PASSES_BINARY_OBJECT_FATBIN_H
#define NVPTX_PASSES_BINARY_OBJECT_FATBIN_H

#include "Binary/Object/Bytes.h"
#include <vector>

namespace nvptx_passes {

struct FatbinImage {
  llvm::StringRef Header, Payload;

  /// Header and payload together.
  llvm::StringRef stored() const {
    assert(Header.end() == Payload.begin() && "the payload follows the header");
    return {Header.begin(), Header.size() + Payload.size()};
  }
  bool isCubin() const;
  bool isPTX() const;
  bool isLTO() const;
  unsigned sm() const;
  /// "a" for sm_90a, "f" for sm_100f, or empty.
  llvm::StringRef smSuffix() const;
  /// Whether its compression finds a repeat that lies far from the first copy.
  bool hidesRepeats() const;
  /// The header, less the name of its source file, and what depends on the
  /// contents or their compression.
  std::string description() const;
  /// Takes the name of its source file from the \p Stored image.
  static void removeName(std::string &Stored);
  /// Uses \p Buffer if the image is compressed.
  llvm::Expected<llvm::StringRef>
  contents(llvm::SmallVectorImpl<uint8_t> &Buffer) const;
  /// Header and payload for other \p Contents, compressed as this image is.
  llvm::Expected<std::string> encode(llvm::StringRef Contents) const;
  /// The same for contents that are so compressed already.
  std::string withPayload(llvm::StringRef Stored, uint64_t ExpandedSize) const;
};

struct Fatbin {
  static bool looksLike(llvm::StringRef Bytes);
  /// \p Bytes from the first place where a fatbin may begin; empty if none.
  static llvm::StringRef search(llvm::StringRef Bytes);
  /// The fatbin that \p Bytes begin with; the result points into them.
  static llvm::Expected<Fatbin> read(llvm::StringRef Bytes);
  /// The bytes of a fatbin with \p Cubin for its one image.
  static std::string ofCubin(llvm::StringRef Cubin);
  /// Gives \p Take each fatbin of a file or a section, where zeros may part
  /// them. Stops at the first error.
  static llvm::Error readEach(llvm::StringRef Bytes,
                              llvm::function_ref<llvm::Error(Fatbin)> Take);

  size_t headerBytes() const { return Bytes.size() - storedImages().size(); }
  /// All that follows this fatbin's header.
  llvm::StringRef storedImages() const;
  /// This fatbin's header, followed by \p EncodedImages.
  std::string withImages(llvm::StringRef EncodedImages) const;

  llvm::StringRef Bytes;
  std::vector<FatbinImage> Images;
};

} // namespace nvptx_passes

#endif
