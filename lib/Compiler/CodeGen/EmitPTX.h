// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Code generation with narrow pointers and twin entries.

#ifndef NVPTX_PASSES_COMPILER_CODEGEN_EMITPTX_H
#define NVPTX_PASSES_COMPILER_CODEGEN_EMITPTX_H

#include "Compiler/IR/HeldRemarks.h"
#include "Compiler/Rewrite/ChangeLog.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace nvptx_passes {

struct Code {
  /// Empty if the module's context has been given an error.
  std::string PTX;
  /// The name in PTX of each function of the IR that is still there.
  llvm::StringMap<std::string> Symbols;
  /// Whether it was made of a slice of the module.
  bool IsPart = false;
  /// What the module had logged and held, if it was told to.
  ChangeLog Changes = {};
  std::vector<HeldRemark> Remarks = {};

  llvm::SmallVector<llvm::StringRef>
  symbolsOf(llvm::ArrayRef<llvm::StringRef> Names) const {
    llvm::SmallVector<llvm::StringRef> Found;
    for (llvm::StringRef Name : Names)
      if (auto Symbol = Symbols.find(Name); Symbol != Symbols.end())
        Found.push_back(Symbol->second);
    return Found;
  }
};

/// Runs the stock back end, but with the module's layout in place of that of
/// \p TM. Both have the layout of \p TM afterwards. Uses \p M up.
llvm::Expected<Code> emitPTX(llvm::Module &M, llvm::TargetMachine &TM,
                             bool ShareTwins);

} // namespace nvptx_passes

#endif
