// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The runs of clang that take the place of nvcc's own compilers.

#ifndef NVPTX_PASSES_NVCC_CLANGCOMMANDS_H
#define NVPTX_PASSES_NVCC_CLANGCOMMANDS_H

#include "Nvcc/PluginJob.h"
#include "Nvcc/Steps.h"

namespace nvptx_passes {

struct ClangSetup {
  std::string Clang, Plugin, PtxasOnce;
  /// The folder that has nvcc-dialect.h.
  std::string Dialect;
  /// The text of -ptx-passes.
  std::string Pipeline;
  /// Whether clang gives the warnings that the host compiler's flags ask for.
  bool Warns = false;
  /// Whether each compile is to describe its kernels.
  bool Reports = false;
};

struct ClangCommands {
  static llvm::Expected<ClangCommands> translate(const ClangSetup &Setup,
                                                 const NvccCommand &Command,
                                                 const NvccSteps &Steps,
                                                 llvm::StringRef Source);

  /// One for each device step, which writes its PTX.
  std::vector<Words> Devices;
  /// It embeds the fatbin, and writes the output. Empty if no object is made.
  Words Host;
  PluginJob Job;
  bool HasUniqueSymbols = false;
};

} // namespace nvptx_passes

#endif
