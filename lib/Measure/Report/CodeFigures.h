// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What ptxas makes of each kernel of a PTX file.

#ifndef NVPTX_PASSES_MEASURE_REPORT_CODEFIGURES_H
#define NVPTX_PASSES_MEASURE_REPORT_CODEFIGURES_H

#include "Binary/Assembler/Assembler.h"
#include "Measure/Report/CodeReport.h"

namespace nvptx_passes {

/// By the names of the entries.
llvm::Expected<llvm::StringMap<CodeFigures>> figuresOf(llvm::StringRef PTX,
                                                       const Assembler &Ptxas);

} // namespace nvptx_passes

#endif
