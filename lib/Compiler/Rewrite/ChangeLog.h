// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which rewrites have changed each kernel, for the report, bisection and
// kernel-tune. The log is kept in the module, and only on request.

#ifndef NVPTX_PASSES_COMPILER_REWRITE_CHANGELOG_H
#define NVPTX_PASSES_COMPILER_REWRITE_CHANGELOG_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include <set>

namespace nvptx_passes {

/// By the name of the function.
using ChangeLog = llvm::StringMap<std::set<std::string>>;

/// What the log calls ptx-short-ptr.
constexpr llvm::StringLiteral NarrowingName = "short-ptr";

void startChangeLog(llvm::Module &M);
bool keepsChangeLog(const llvm::Module &M);

/// Notes \p Rewrite for all that reach one of \p Changed.
void noteChanges(llvm::StringRef Rewrite,
                 llvm::ArrayRef<llvm::Function *> Changed);

ChangeLog readChangeLog(const llvm::Module &M);

} // namespace nvptx_passes

#endif
