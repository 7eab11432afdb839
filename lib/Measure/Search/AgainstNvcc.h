// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Under nvcc-clang, which source files are faster with nvcc.

#ifndef NVPTX_PASSES_MEASURE_SEARCH_AGAINSTNVCC_H
#define NVPTX_PASSES_MEASURE_SEARCH_AGAINSTNVCC_H

#include "Measure/Search/Leaderboard.h"

namespace nvptx_passes {

/// The files that nvcc-clang has compiled with clang in \p Built.
std::set<std::string> sourcesOf(const Trial &Built);

/// Whether nvcc is to compile it, for each file whose kernels were timed with
/// both compilers.
using NvccChoices = std::map<std::string, bool>;

/// Changes the \p Results of the kernels that go to nvcc.
NvccChoices chooseFilesForNvcc(const Leaderboard &Board,
                               std::vector<KernelResult> &Results);

} // namespace nvptx_passes

#endif
