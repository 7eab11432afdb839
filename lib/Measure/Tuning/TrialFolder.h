// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How kernel-tune talks to the plugin inside a build that it cannot change. The
// environment names a folder. The plugin takes its tuning file from there, and
// leaves there what it knows of each kernel that it compiles.

#ifndef NVPTX_PASSES_MEASURE_TUNING_TRIALFOLDER_H
#define NVPTX_PASSES_MEASURE_TUNING_TRIALFOLDER_H

#include "Measure/Tuning/LaunchGuard.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

/// An integer or a pointer that a kernel reads from its parameters.
struct FieldFacts {
  FieldPlace Place;
  uint32_t Bytes = 0;
  bool IsPointer = false;
};

struct KernelFacts {
  /// The key of its entry in a tuning file.
  std::string Symbol, Architecture, Hash;
  /// Its name in PTX, and a hash of its code there.
  std::string Entry, Code;
  /// The real path of its file, if nvcc-clang has compiled that.
  std::string Source;
  /// The rewrites that changed it.
  std::vector<std::string> Rewrites;
  /// The integers, and the pointers whose alignment could matter.
  std::vector<FieldFacts> Fields;
  /// Bits 0 to 2: it reads the size of its block in x, y or z, or its index
  /// there. Bits 3 to 5: the same for the grid.
  uint32_t Dimensions = 0;
  bool HasLoops = false, UsesShared = false, UsesLocalOrConst = false,
       IsWide = false, MayBeCapped = false, MayBeBounded = false;
};

struct TrialFolder {
  static constexpr const char *Variable = "KERNEL_TUNE_TRIAL";
  /// Nothing unless this process runs under kernel-tune.
  static std::optional<TrialFolder> ofThisProcess();

  std::string tuningFile() const { return Path + "/tuning.json"; }
  std::string factsFolder() const { return Path + "/kernels"; }
  /// Any number of compilers may do this at once.
  llvm::Error addFacts(llvm::ArrayRef<KernelFacts> Kernels) const;
  llvm::Expected<std::vector<KernelFacts>> readFacts() const;

  std::string Path;
};

} // namespace nvptx_passes

#endif
