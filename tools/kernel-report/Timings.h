// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Joins the figures of kernel-time to a build's report.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_REPORT_TIMINGS_H
#define NVPTX_PASSES_TOOLS_KERNEL_REPORT_TIMINGS_H

#include "Measure/Report/CodeReport.h"
#include "Measure/Report/Report.h"

namespace nvptx_passes {

/// Takes the times of \p Build, which is one of \p Times. Returns how many of
/// its kernels \p Report has.
size_t addTimings(CodeReport &Report, const TimeReport &Times,
                  const BuildRecord &Build);

} // namespace nvptx_passes

#endif
