// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Enters what a search has found into a tuning file.

#ifndef NVPTX_PASSES_MEASURE_SEARCH_OUTCOME_H
#define NVPTX_PASSES_MEASURE_SEARCH_OUTCOME_H

#include "Measure/Search/AgainstNvcc.h"

namespace nvptx_passes {

/// \p Home is the folder of the file on the machine that compiles.
void enterResults(TuningFile &File, const Leaderboard &Board,
                  llvm::ArrayRef<KernelResult> Results,
                  const NvccChoices &Files, llvm::StringRef Home);

} // namespace nvptx_passes

#endif
