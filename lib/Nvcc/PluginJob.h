// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What nvcc-clang tells the plugin about the file that clang is compiling. It
// travels in the environment, so the user's pipeline text stays as it is.

#ifndef NVPTX_PASSES_NVCC_PLUGINJOB_H
#define NVPTX_PASSES_NVCC_PLUGINJOB_H

#include <optional>
#include <string>
#include <vector>

namespace nvptx_passes {

struct PluginJob {
  /// Nothing unless nvcc-clang has started this process.
  static const std::optional<PluginJob> &ofThisProcess();
  /// For all that this process starts from now on.
  void publish() const;
  static void withdraw();

  /// The real path of the source file.
  std::string Source;
  /// Hexadecimal digits that differ between the objects of a program.
  std::string Id;
  /// Preprocessor lines that come after clang's CUDA headers.
  std::string LateMacros;
  /// For the host's half: a line for each kernel and variable in any of the
  /// PTX.
  std::string DeviceSymbolsFile;
  std::string Libdevice, Ptxas;
  /// Without the GPU, the input and the output.
  std::vector<std::string> PtxasFlags;
  /// Otherwise the user, or the driver, may assemble with other flags.
  bool MakesCubin = false;
  /// Otherwise only the driver can reach the device code.
  bool HasHostHalf = false;
  /// Other files' device code may be linked to this.
  bool IsRelocatable = false;
  /// The host's stub of a kernel template is private to its file.
  bool HasStaticStubs = false;
  /// Kernels and device variables have hidden visibility by default.
  bool HidesDeviceEntities = false;
};

} // namespace nvptx_passes

#endif
