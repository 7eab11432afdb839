// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What nvcc would run for one source file.

#ifndef NVPTX_PASSES_NVCC_STEPS_H
#define NVPTX_PASSES_NVCC_STEPS_H

#include "Nvcc/Options.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

struct PtxasStep {
  /// "sm_90"; empty if ptxas only checks the syntax, and makes no cubin.
  std::string GPU;
  std::string Cubin;
  /// With its input and output, and without the program.
  Words Arguments;
  /// Without those, and without the GPU.
  Words Flags;
};

/// The compile for one virtual architecture.
struct DeviceStep {
  /// "sm_90a" for compute_90a.
  std::string GPU;
  /// What the host compiler would get to preprocess the file.
  Words PreprocessorFlags;
  std::string PTX;
  std::vector<PtxasStep> Assemblies;
};

struct NvccSteps {
  /// The steps have their files in \p Folder, whose name must be plain.
  static llvm::Expected<NvccSteps> ask(llvm::StringRef Nvcc,
                                       const NvccCommand &Command,
                                       llvm::StringRef Source,
                                       llvm::StringRef Folder);

  bool has(llvm::StringRef Flag) const { return FrontEndFlags.contains(Flag); }
  bool isRelocatable() const { return has("--device-c"); }

  std::string HostCompiler, Ptxas, Libdevice;
  /// The toolkit's folder of headers, as it is spelled among the flags.
  std::string Headers;
  /// 130 for CUDA 13.0.
  unsigned Version = 0;
  /// The flags of cicc, nvcc's device compiler, with their values.
  llvm::StringMap<std::string> FrontEndFlags;

  std::vector<DeviceStep> Devices;
  /// The command that packs the device code, if there is one, and its output.
  Words Fatbinary;
  std::string Fatbin;
  /// As PreprocessorFlags, for the host; empty if no object is made.
  Words HostFlags;
  /// The file that the last step writes.
  std::string Output;
  /// The warnings of nvcc itself.
  std::string Messages;
};

} // namespace nvptx_passes

#endif
