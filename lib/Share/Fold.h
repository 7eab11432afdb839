// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stores the code of twin kernels once, in a cubin or in what contains one.

#ifndef NVPTX_PASSES_SHARE_FOLD_H
#define NVPTX_PASSES_SHARE_FOLD_H

#include "Share/CubinLayout.h"
#include <map>
#include <set>

namespace nvptx_passes {

class Folder {
public:
  explicit Folder(LayoutPolicy Policy) : Policy(Policy) {}

  /// Takes a cubin, fatbins or a host object file. With nothing to share, the
  /// result is \p Bytes.
  llvm::Expected<std::string> fold(llvm::StringRef Bytes);

  /// If set, is told after each image how many bytes of how many are done.
  std::function<void(uint64_t, uint64_t)> OnProgress;
  /// Why cubins that have twins were left as they were.
  std::set<std::string> Declined;

private:
  /// The offset in the result of each offset at which a fatbin begins or ends.
  using OffsetMap = std::map<uint64_t, uint64_t>;

  llvm::Expected<std::string> foldCubin(llvm::StringRef Bytes);
  llvm::Expected<std::string> foldFatbins(llvm::StringRef Bytes,
                                          OffsetMap &Moved);
  llvm::Expected<std::string> foldObject(llvm::StringRef Bytes);

  LayoutPolicy Policy;
};

} // namespace nvptx_passes

#endif
