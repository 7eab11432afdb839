// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the kernels in a file of any kind that holds device code.

#ifndef NVPTX_PASSES_SHARE_SCAN_H
#define NVPTX_PASSES_SHARE_SCAN_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace nvptx_passes {

struct ScannedKernel {
  llvm::StringRef Name;
  /// Equal for identical kernels, in whatever file.
  std::pair<uint64_t, uint64_t> Hash;
  uint64_t Bytes;
  /// Its code is stored already, for a twin.
  bool IsShared;
};

/// One cubin or PTX file. Nothing in it outlives the call that it is passed to.
struct ScannedImage {
  llvm::StringRef Kind, Target;
  /// The archive member that it is in, if any.
  llvm::StringRef Member;
  std::vector<ScannedKernel> Kernels;
};

enum class SkippedImage {
  LTO,    ///< NVIDIA's IR, from `nvcc -dlto`.
  GCCLTO, ///< An object of `gcc -flto` whose fatbin is not yet assembled.
  Unknown,
};

struct ScanListener {
  virtual ~ScanListener() = default;
  virtual void onImage(const ScannedImage &Image) = 0;
  /// An image may hold kernels, but is in a form that cannot be read.
  virtual void onSkipped(SkippedImage /*Kind*/) {}
  /// \p Bytes are in no binary format known here, and may be LLVM IR.
  virtual llvm::Error onOther(llvm::StringRef Bytes,
                              llvm::StringRef Member) = 0;
  /// All of the file before \p Position has been read.
  virtual void onProgress(const char * /*Position*/) {}
};

/// Whether host code keeps device code in the section \p Name.
bool holdsDeviceCode(llvm::StringRef Name);

/// Holds one expanded image at a time. \p Member names the archive member that
/// \p File was taken from, if any.
llvm::Error scanFile(llvm::MemoryBufferRef File, ScanListener &Listener,
                     llvm::StringRef Member = "");

} // namespace nvptx_passes

#endif
