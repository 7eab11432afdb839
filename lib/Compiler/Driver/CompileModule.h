// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a device module to PTX, for clang, llc, LTO and the library alike.

#ifndef NVPTX_PASSES_COMPILER_DRIVER_COMPILEMODULE_H
#define NVPTX_PASSES_COMPILER_DRIVER_COMPILEMODULE_H

#include "Binary/Assembler/Assembler.h"
#include "Compiler/Driver/Tuning.h"
#include "Compiler/Pipeline/Passes.h"
#include "Measure/Tuning/BisectFolder.h"

namespace nvptx_passes {

/// What a tuning file and bisection need to know of a module as it was given.
struct ModuleFacts {
  KernelHashes Hashes;
  BisectSteps Steps;
};

/// All that the host tells the driver. What it does not know stays at its
/// default, which is the safe side.
struct Job {
  Plan Passes;
  llvm::TargetMachine *TM;
  /// The one that will assemble the result.
  Assembler Ptxas = {};
  /// For a report: the source, if the module does not name it, and the object.
  std::string Source = {}, Object = {};
  /// Gives a warning that must not fail a -Werror build. By default, that goes
  /// to the module's context too.
  void (*Warn)(const llvm::Twine &) = nullptr;

  /// Set by beginOptimizing. Any other version of a kernel starts from here.
  struct Start {
    Snapshot Module;
    Optimizer How;
    std::optional<ModuleFacts> Facts;
  };
  std::optional<Start> Unoptimized = {};
};

/// For a host that is about to optimise \p M as \p How says. Returns the plan
/// for the extension points.
Plan beginOptimizing(llvm::Module &M, Job &J, const Optimizer &How);

/// Runs the steps, the back end and the launch check. Uses \p M up.
llvm::Expected<std::string> compileModule(llvm::Module &M, const Job &J);

/// The text of a copy of \p M after the steps, but for deduplication.
llvm::Expected<std::string> printAfterSteps(const llvm::Module &M,
                                            const Job &J);

/// For a host that generates the code itself: runs the steps that need no PTX,
/// and leaves untuned what the launch check would watch. A remark gives
/// \p Reason.
llvm::Error runWithoutCheck(llvm::Module &M, const Job &J, Output For,
                            llvm::StringRef Reason);

} // namespace nvptx_passes

#endif
