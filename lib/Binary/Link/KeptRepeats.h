// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the repeats that are left once the kernels have moved.

#ifndef NVPTX_PASSES_BINARY_LINK_KEPTREPEATS_H
#define NVPTX_PASSES_BINARY_LINK_KEPTREPEATS_H

#include "Binary/Link/Survey.h"

namespace nvptx_passes {

std::vector<Pooling::KeptCopy>
keptRepeats(llvm::ArrayRef<FatbinSurvey> Surveys);

} // namespace nvptx_passes

#endif
