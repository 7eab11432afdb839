// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From the plan that the user has given to the one for a module: with the
// symbols of its kernels, their tuning file and any bisection.

#ifndef NVPTX_PASSES_COMPILER_DRIVER_CHOICES_H
#define NVPTX_PASSES_COMPILER_DRIVER_CHOICES_H

#include "Compiler/Driver/CompileModule.h"

namespace nvptx_passes {

/// The plan of \p J, with symbols for the names of ptx-kernel.
Plan withSymbols(const Job &J, llvm::Module &M, bool Warn);

/// A module that is tuned inside LLVM's optimiser is asked for twice. The first
/// call fills \p Facts, and only the last should \p Warn.
llvm::Expected<Plan> choosePlan(const Job &J, llvm::Module &M,
                                std::optional<ModuleFacts> &Facts, bool Warn);

} // namespace nvptx_passes

#endif
