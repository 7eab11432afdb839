// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which ptxas clang is going to run, and how.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_HOSTS_CLANGDRIVER_H
#define NVPTX_PASSES_COMPILER_ENTRY_HOSTS_CLANGDRIVER_H

#include "Binary/Assembler/Assembler.h"

namespace nvptx_passes {

/// The ptxas and flags for \p GPU of the clang command that this process is
/// part of. If that runs none, as under -S, just the ptxas of its toolkit.
/// Outside clang the result is empty.
Assembler assemblerOfClang(llvm::StringRef GPU);

/// Whether this process is the one in which clang links device code.
bool isDeviceLinker();
/// Whether it goes on to machine code, and does not leave IR for a JIT.
bool deviceLinkerGeneratesCode();
/// The ptxas that it will then run.
Assembler assemblerOfDeviceLinker();

struct ClangJob {
  /// It is not stopped at IR, as by -emit-llvm or LTO.
  bool WritesPTX = false;
  /// No other plugin, sanitizer or profiler adds passes, so LLVM's pipeline can
  /// be run again without clang.
  bool HasPlainPipeline = false;
  /// It is CUDA, and the driver is seen to assemble it as a whole program.
  bool IsWholeProgram = false;
  /// It writes IR for the device linker, or else for the user.
  bool IsForLTO = false, StopsAtIR = false;
  /// The command shows, or says, that the device linker will load the plugin.
  bool LinksWithPlugin = false;
  /// It is CUDA, and that linker will have all of it as one module.
  bool IsForFullLTO = false;
  /// The file that it links math functions from, if any.
  std::string Libdevice;
  /// The driver's -o, if it has one.
  std::string Object;
  /// Set if the driver was killed while it was asked. The compile must fail.
  std::string Failure;
};

/// What this process does with device code. All is false unless it is clang.
const ClangJob &jobOfClang();

} // namespace nvptx_passes

#endif
