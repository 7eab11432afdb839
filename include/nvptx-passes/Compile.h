// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a module to PTX in one call, for JIT hosts. Threads may call this at
// once, each with an LLVMContext of its own.

#ifndef NVPTX_PASSES_COMPILE_H
#define NVPTX_PASSES_COMPILE_H

#include "nvptx-passes/FoldMap.h"
#include <optional>
#include <vector>

namespace nvptx_passes {

struct CompileOptions {
  std::string CPU = "sm_75";
  /// As for llc's -mattr, such as "+ptx83".
  std::string Features;
  /// Pipeline text, run before the back end. LLVM's own passes may be named
  /// too: "default<O3>,ptx-default<fold>".
  std::string Passes = "ptx-default";
  /// Of the back end, 0 to 3.
  unsigned OptLevel = 3;

  /// The path of libdevice.10.bc, or "auto" for that of the ptxas in use.
  std::string Libdevice = {};
  /// First run LLVM's optimiser at OptLevel, with our rewrites in their places.
  bool Optimize = false;
  /// Also assemble the PTX.
  bool Assemble = false;
  /// For that and for the launch check; if empty, it is searched for.
  std::string Ptxas = {};
  std::vector<std::string> PtxasFlags = {};
  /// A symbol that neither the module nor the driver defines is an error. For
  /// code that will be linked with more, false makes it a warning.
  bool MustResolve = true;

  /// As libNVVM's -ftz, -prec-div and -prec-sqrt, which concern float alone.
  bool FlushDenormals = false, PreciseDivision = true,
       PreciseSquareRoots = true;
  /// As its -fma: whether a product and a sum may be fused. If it is not set,
  /// the flags of the instructions decide.
  std::optional<bool> Contract = {};

  /// These fill the fields Remarks and IR of the result.
  bool KeepRemarks = false, KeepIR = false;
  /// Replace LLVM's handler of fatal errors, for good, so that one in the back
  /// end becomes an error value. With false, they go to the host's handler.
  bool CatchFatalErrors = true;
  /// The IR was written for libNVVM. Atomics that ask for no order are then
  /// relaxed at device scope, and a float is clamped for a 16-bit integer.
  bool IsNvvmIR = false;
};

struct Remark {
  /// Such as "ptx-tune", and the symbol of the function.
  std::string Pass, Function;
  std::string Message;
  /// Empty and 0 without debug info.
  std::string File;
  unsigned Line = 0, Column = 0;
  /// It says why something was not done.
  bool IsMissed = false;
};

/// What ptxas reports. The stack and the shared memory are in bytes.
struct KernelUsage {
  std::string Name;
  unsigned Registers = 0, Stack = 0, Shared = 0;
};

struct CompileResult {
  std::string PTX;
  /// Empty unless the pipeline has `fold`.
  FoldMap Folded;
  std::vector<std::string> Warnings;
  /// Empty unless it was asked for.
  std::string Cubin = {};
  /// Empty without a cubin.
  std::vector<KernelUsage> Kernels = {};
  std::vector<Remark> Remarks = {};
  /// As text, after all passes. The launch check may still give a kernel more
  /// modest code.
  std::string IR = {};
};

/// Uses \p M up: the back end leaves it fit only to be destroyed.
llvm::Expected<CompileResult> compileToPTX(llvm::Module &M,
                                           const CompileOptions &Options);

} // namespace nvptx_passes

#endif
