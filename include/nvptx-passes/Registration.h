// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes the passes known to a PassBuilder under their pipeline names.

#ifndef NVPTX_PASSES_REGISTRATION_H
#define NVPTX_PASSES_REGISTRATION_H

#include "llvm/Support/Error.h"
#include <functional>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace nvptx_passes {

/// The passes take the target from the machine that \p PB was made with.
///
/// A pass with a wrong parameter makes parsing fail with LLVM's "unknown pass".
/// \p OnBadParameter, if given, is first told what was wrong.
void registerPasses(llvm::PassBuilder &PB,
                    std::function<void(llvm::Error)> OnBadParameter = nullptr);

} // namespace nvptx_passes

#endif
