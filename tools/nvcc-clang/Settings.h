// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the user has chosen, and where the other parts of the product are.

#ifndef NVPTX_PASSES_TOOLS_NVCC_CLANG_SETTINGS_H
#define NVPTX_PASSES_TOOLS_NVCC_CLANG_SETTINGS_H

#include "Nvcc/ClangCommands.h"
#include "common/Launcher.h"
#include "llvm/Support/GlobPattern.h"

namespace nvptx_passes {

struct Settings {
  static llvm::ArrayRef<LauncherOption> options();
  /// From the variables of those options.
  static llvm::Expected<Settings> read();

  /// Why clang cannot be used at all; empty if it can.
  std::string missingPart() const;
  /// Asks the plugin whether it can read the text of --passes.
  llvm::Error checkPasses() const;
  /// Whether the user or kernel-tune has chosen nvcc for \p Source.
  bool leavesToNvcc(llvm::StringRef Source) const;
  /// The files and the text that a result depends on, for a compiler cache.
  Words inputs() const;
  std::string text() const;

  ClangSetup Setup;
  bool IsStrict = false;
  std::string ReportFolder;

private:
  llvm::Error readTuning();

  std::vector<llvm::GlobPattern> Patterns;
  std::string GivenPasses, TuningPath;
  Words TunedForNvcc;
};

} // namespace nvptx_passes

#endif
