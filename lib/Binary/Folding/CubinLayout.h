// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which cubins may be rewritten. Folding assumes that the driver copies each
// section by its header, and leaves the image itself as it is. That was checked
// on an sm_90 GPU, for the kinds of section listed in CubinLayout.cpp. Their
// Mercury forms were not run; ptxas itself has some share their bytes.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CUBINLAYOUT_H
#define NVPTX_PASSES_BINARY_FOLDING_CUBINLAYOUT_H

#include "Binary/Object/Cubin.h"

namespace nvptx_passes {

enum class LayoutPolicy { VerifiedOnly, Any };

/// Why the kernels of \p C must not share bytes; empty if they may.
std::string whyNotFoldable(const Cubin &C, LayoutPolicy Policy);

/// Why no kernel can be added to \p C or taken from it; empty if one can.
std::string whyNotCuttable(const Cubin &C);

} // namespace nvptx_passes

#endif
