// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a module for a JIT needs from outside.

#ifndef NVPTX_PASSES_DRIVER_EXTERNALS_H
#define NVPTX_PASSES_DRIVER_EXTERNALS_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace nvptx_passes {

/// Gives \p M its own copies of what it uses of libdevice. \p Path may be
/// "auto", for that of the toolkit of \p Ptxas.
llvm::Error linkLibdevice(llvm::Module &M, llvm::StringRef Path,
                          llvm::StringRef Ptxas);

/// A message about the symbols that \p PTX uses, and neither it nor the driver
/// defines; empty if there are none.
std::string describeUnresolved(llvm::StringRef PTX);

} // namespace nvptx_passes

#endif
