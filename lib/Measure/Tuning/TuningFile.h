// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The file that kernel-tune writes and the plugin reads: a choice for each
// kernel.

#ifndef NVPTX_PASSES_MEASURE_TUNING_TUNINGFILE_H
#define NVPTX_PASSES_MEASURE_TUNING_TUNINGFILE_H

#include "llvm/Support/Error.h"
#include <set>
#include <vector>

namespace nvptx_passes {

/// Parameters of ptx-kernel. None is the default.
using ChoiceWords = std::set<std::string>;

struct TuningEntry {
  std::string Symbol, Architecture, Hash;
  ChoiceWords Choice;
  /// For the reader alone; 0 if unknown.
  double SpeedUp = 0;
};

/// A source file whose kernels were fastest with nvcc. nvcc-clang reads it.
struct FileForNvcc {
  /// Absolute, or from the folder of the tuning file.
  std::string Path;
  /// Where that was measured. nvcc compiles the file for all architectures.
  std::string Architecture;

  std::string pathFrom(llvm::StringRef TuningPath) const;
};

struct TuningFile {
  std::vector<TuningEntry> Kernels;
  std::vector<FileForNvcc> NvccFiles;
  /// For the reader alone.
  std::string Device;

  std::string toJSON() const;
  static llvm::Expected<TuningFile> read(llvm::StringRef Path);
};

} // namespace nvptx_passes

#endif
