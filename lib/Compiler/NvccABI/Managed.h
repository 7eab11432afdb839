// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// __managed__ variables, which the host and the device share.

#ifndef NVPTX_PASSES_COMPILER_NVCCABI_MANAGED_H
#define NVPTX_PASSES_COMPILER_NVCCABI_MANAGED_H

#include "llvm/IR/Module.h"

namespace nvptx_passes {

llvm::Error lowerManagedForHost(llvm::Module &M);
void lowerManagedForDevice(llvm::Module &M);

} // namespace nvptx_passes

#endif
