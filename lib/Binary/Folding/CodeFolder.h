// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Identical code folding in each cubin of a fatbin, an object or an archive.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CODEFOLDER_H
#define NVPTX_PASSES_BINARY_FOLDING_CODEFOLDER_H

#include "Binary/Folding/CubinLayout.h"
#include "Binary/Object/Fatbin.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <set>

namespace nvptx_passes {

class CodeFolder {
public:
  explicit CodeFolder(LayoutPolicy Policy) : Policy(Policy) {}

  /// Takes a cubin, fatbins, a host object file or an archive, whose \p Path
  /// leads to the members of a thin one. With nothing to fold, the result is \p
  /// Bytes.
  llvm::Expected<std::string> fold(llvm::StringRef Bytes,
                                   llvm::StringRef Path = "");

  /// Why cubins that have twins were left as they were.
  std::set<std::string> Declined;
  /// Is told where each image of a fatbin begins.
  std::function<void(const char *)> OnProgress;

private:
  /// Each sets \p Out only if something is folded.
  llvm::Error foldCubin(llvm::StringRef Bytes, NewBytes &Out);
  llvm::Error foldImage(const FatbinImage &Image, NewBytes &Out);
  llvm::Error foldFatbin(const Fatbin &Code, NewBytes &Out);
  llvm::Error foldFatbins(llvm::StringRef Bytes, NewBytes &Out);
  llvm::Error foldObject(llvm::StringRef Bytes, NewBytes &Out);
  llvm::Error foldFile(llvm::MemoryBufferRef File, unsigned Depth,
                       NewBytes &Out);

  LayoutPolicy Policy;
};

} // namespace nvptx_passes

#endif
