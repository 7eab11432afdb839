// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Remarks, warnings and errors, placed at the user's own source line.

#ifndef NVPTX_PASSES_IR_DIAGNOSTICS_H
#define NVPTX_PASSES_IR_DIAGNOSTICS_H

#include "llvm/ADT/Twine.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include <string>

namespace nvptx_passes {

/// What a message is about: an instruction, or a whole function definition.
struct Site {
  Site(const llvm::Instruction &I) : F(I.getFunction()), I(&I) {}
  Site(const llvm::Function &F) : F(&F) {}

  const llvm::Function *F;
  const llvm::Instruction *I = nullptr;
};

/// Where to put a remark about the whole module; null if it defines no
/// function.
const llvm::Function *anyDefinition(const llvm::Module &M);

/// The demangled name, in quotes.
std::string quotedName(const llvm::Value &V);

/// Whether anyone listens; worth asking before building a costly message.
bool wantsRemarks(const llvm::LLVMContext &Ctx, const char *Pass);

void remark(const char *Pass, llvm::StringRef Name, Site At,
            const llvm::Twine &Message);
void remarkMissed(const char *Pass, llvm::StringRef Name, Site At,
                  const llvm::Twine &Message);
void reportWarning(Site At, const llvm::Twine &Message);
void reportError(Site At, const llvm::Twine &Message);

} // namespace nvptx_passes

#endif
