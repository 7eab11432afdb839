// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The plugin's reports of one file, brought up to the code that is kept.

#ifndef NVPTX_PASSES_NVCC_FINALREPORT_H
#define NVPTX_PASSES_NVCC_FINALREPORT_H

#include "Measure/Report/CodeReport.h"
#include "Nvcc/Steps.h"

namespace nvptx_passes {

/// The plugin has written to \p Drafts, and \p Steps have run to their end.
llvm::Expected<CodeReport> finalReport(llvm::StringRef Drafts,
                                       const NvccSteps &Steps,
                                       const Words &PtxasFlags);

} // namespace nvptx_passes

#endif
