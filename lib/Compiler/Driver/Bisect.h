// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Narrows a suspicion down to one rewrite of one kernel.

#ifndef NVPTX_PASSES_COMPILER_DRIVER_BISECT_H
#define NVPTX_PASSES_COMPILER_DRIVER_BISECT_H

#include "Compiler/CodeGen/Snapshot.h"
#include "Compiler/Pipeline/Passes.h"
#include "Measure/Tuning/BisectFolder.h"

namespace nvptx_passes {

/// Whether withBisection will need the steps of a module.
bool needsBisectSteps(const Plan &P);

/// The steps of \p P that change something in \p Start, which is optimised
/// first if there is a \p How.
BisectSteps stepsThatChange(Plan P, const Snapshot &Start, const Optimizer *How,
                            llvm::TargetMachine &TM);

/// \p P, with all turned off that its limit or kernel-bisect does not allow.
/// With \p Announce, it tells the user or that tool of the \p Steps.
llvm::Expected<Plan> withBisection(Plan P, llvm::Module &M, BisectSteps Steps,
                                   bool Announce);

} // namespace nvptx_passes

#endif
