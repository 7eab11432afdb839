// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A build's report for the terminal.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_REPORT_TABLE_H
#define NVPTX_PASSES_TOOLS_KERNEL_REPORT_TABLE_H

#include "Measure/Report/CodeReport.h"

namespace nvptx_passes {

std::string tableOf(const CodeReport &Report);

} // namespace nvptx_passes

#endif
