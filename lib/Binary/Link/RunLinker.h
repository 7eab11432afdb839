// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Does the job of a linker's command line, with each kernel stored once.

#ifndef NVPTX_PASSES_BINARY_LINK_RUNLINKER_H
#define NVPTX_PASSES_BINARY_LINK_RUNLINKER_H

#include "Binary/Link/LinkReport.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

/// \p Runtime is the compiled code that registers kernels that have moved.
/// Returns false if there is nothing to gain, or the linker refuses the link.
/// Then, and after an error, nothing was written and \p Command is yet to be
/// run; but after an AbortedRun it must not be.
llvm::Expected<bool> linkOnce(llvm::ArrayRef<std::string> Command,
                              llvm::StringRef Runtime, LinkReport &Report);

} // namespace nvptx_passes

#endif
