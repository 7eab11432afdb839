// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a build has made of each kernel, beside stock code. The plugin writes a
// report for each compile, and kernel-report joins them into one of the same
// format.

#ifndef NVPTX_PASSES_MEASURE_REPORT_CODEREPORT_H
#define NVPTX_PASSES_MEASURE_REPORT_CODEREPORT_H

#include "Arch/PTXTarget.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace nvptx_passes {

struct CodeFigures {
  uint32_t Registers = 0, StackBytes = 0, SpillBytes = 0, Instructions = 0,
           LargestBlock = 0;
};

/// The keys of the figures in JSON, in the order in which they are shown.
constexpr std::pair<llvm::StringLiteral, uint32_t CodeFigures::*> FigureKeys[] =
    {{"registers", &CodeFigures::Registers},
     {"stack_bytes", &CodeFigures::StackBytes},
     {"spill_bytes", &CodeFigures::SpillBytes},
     {"instructions", &CodeFigures::Instructions},
     {"largest_block", &CodeFigures::LargestBlock}};

/// Empty and 0 if it is not known.
struct SourceLine {
  std::string File;
  uint32_t Line = 0;
};

/// A change to the source that would let a kernel get better code.
struct Advice {
  static constexpr const char *LaunchBounds = "launch-bounds",
                              *Restrict = "restrict", *Alignment = "alignment";

  std::string Kind, Text;
  SourceLine Place;
};

struct KernelTiming {
  uint64_t Launches = 0, TotalNanoseconds = 0;
  /// Over the first build of a comparison.
  std::optional<double> SpeedUp;
};

struct KernelCode {
  /// Its name in PTX, and its kernelName.
  std::string Symbol, Name;
  SourceLine Place;
  CodeFigures Stock, Ours;
  std::vector<std::string> Rewrites, Repairs;
  std::vector<Advice> Advised;
  std::optional<KernelTiming> Timing;
};

/// For a kernel that has fewer than the \p Wanted registers, so that it keeps
/// its largest block.
Advice boundsAdvice(const KernelCode &Kernel, unsigned Wanted,
                    PTXTarget Target);

/// One source file, for one architecture.
struct CompiledUnit {
  /// The object tells two compiles of one source apart.
  std::string Source, Object, Architecture;
  /// If set, this is why nvcc has compiled the file, and there are no kernels.
  std::string LeftToNvcc;
  std::vector<KernelCode> Kernels;
};

struct CodeReport {
  std::vector<CompiledUnit> Units;

  std::string toJSON() const;
  /// Adds the units of a file, or of each report in a folder.
  llvm::Error read(llvm::StringRef Path);
  /// Creates \p Folder if need be, and replaces the report there that has the
  /// same \p Source and \p Key. Any number of compilers may do this at once.
  llvm::Error store(llvm::StringRef Folder, llvm::StringRef Source,
                    const llvm::Twine &Key) const;
};

} // namespace nvptx_passes

#endif
