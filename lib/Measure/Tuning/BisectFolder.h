// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How kernel-bisect talks to the plugin inside a build that it cannot change.
// The environment names a folder. In the first build the plugin leaves its
// steps there, and in the later ones it reads which of them are to run.

#ifndef NVPTX_PASSES_MEASURE_TUNING_BISECTFOLDER_H
#define NVPTX_PASSES_MEASURE_TUNING_BISECTFOLDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace nvptx_passes {

/// One rewrite of one kernel.
struct BisectStep {
  std::string Symbol, Rewrite;
};
using BisectSteps = std::vector<BisectStep>;

struct BisectFolder {
  static constexpr const char *Variable = "KERNEL_BISECT_FOLDER";
  /// Nothing unless this process runs under kernel-bisect.
  static std::optional<BisectFolder> ofThisProcess();

  /// Any number of compilers may do this at once.
  llvm::Error addSteps(llvm::ArrayRef<BisectStep> Steps) const;
  /// Each once, though several files or architectures may have it.
  llvm::Expected<BisectSteps> allSteps() const;

  llvm::Error allow(llvm::ArrayRef<BisectStep> Steps) const;
  bool isFirstBuild() const;
  llvm::Expected<BisectSteps> allowedSteps() const;

  std::string Path;
};

} // namespace nvptx_passes

#endif
