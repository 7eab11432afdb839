// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The report of one compile: each kernel's final code beside stock code.

#ifndef NVPTX_PASSES_COMPILER_DRIVER_BUILDREPORT_H
#define NVPTX_PASSES_COMPILER_DRIVER_BUILDREPORT_H

#include "Compiler/CodeGen/EmitPTX.h"
#include "Compiler/Driver/Watched.h"
#include "Measure/Report/CodeReport.h"

namespace nvptx_passes {

/// The place of each kernel of \p M, and the advice that its optimised IR
/// shows. Symbol is the name in the IR.
std::vector<KernelCode> surveyKernels(llvm::Module &M);

/// Adds what only the finished code shows, and what the launch check has found
/// for \p Checked. A kernel that is not in \p Ours is dropped.
llvm::Error completeKernels(std::vector<KernelCode> &Kernels, const Code &Ours,
                            const Code &Stock, llvm::ArrayRef<Watched> Checked,
                            const Assembler &Ptxas, PTXTarget Target);

/// Replaces the report of an earlier compile of the same source, object and
/// architecture.
llvm::Error storeUnit(CompiledUnit Unit, llvm::StringRef Folder);

} // namespace nvptx_passes

#endif
