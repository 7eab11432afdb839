// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The classes whose objects a call must not copy bit by bit.

#ifndef NVPTX_PASSES_COMPILER_IR_CLASSARGUMENTS_H
#define NVPTX_PASSES_COMPILER_IR_CLASSARGUMENTS_H

#include "llvm/IR/Module.h"

namespace nvptx_passes {

/// Turns the front end's variables into metadata, which any copy of the module
/// keeps and no back end prints.
void noteClassArguments(llvm::Module &M);

/// Empties the list.
llvm::SmallPtrSet<llvm::Type *, 8> takeClassArguments(llvm::Module &M);

} // namespace nvptx_passes

#endif
