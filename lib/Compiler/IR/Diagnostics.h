// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Remarks, warnings and errors, placed at the user's own source line.

#ifndef NVPTX_PASSES_COMPILER_IR_DIAGNOSTICS_H
#define NVPTX_PASSES_COMPILER_IR_DIAGNOSTICS_H

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include <string>

namespace nvptx_passes {

/// What a message is about: an instruction, or a whole function definition.
struct Site {
  Site(const llvm::Instruction &I) : F(I.getFunction()), I(&I) {}
  Site(const llvm::Function &F) : F(&F) {}

  const llvm::Function *F;
  const llvm::Instruction *I = nullptr;
};

/// The line of the user's own code; not valid without debug info.
llvm::DiagnosticLocation locate(Site At);

/// Where to put a remark about the whole module; null if it defines no
/// function.
const llvm::Function *anyDefinition(const llvm::Module &M);

/// The demangled name, in quotes.
std::string quotedName(const llvm::Value &V);

/// Whether anyone listens; worth asking before building a costly message.
bool wantsRemarks(const llvm::LLVMContext &Ctx, const char *Pass);

/// A piece of a remark: plain text, or a value that YAML readers find by name.
struct RemarkPart {
  RemarkPart(const char *Text) : Text(Text) {}
  RemarkPart(llvm::StringRef Text) : Text(Text) {}
  RemarkPart(std::string Text) : Text(std::move(Text)) {}

  llvm::StringRef Key = "String";
  std::string Text;
  /// If set, it gives the text, which is printed in quotes.
  const llvm::Value *Symbol = nullptr;
  bool IsQuoted = false;
};

RemarkPart named(llvm::StringRef Key, llvm::StringRef Text);
RemarkPart named(llvm::StringRef Key, uint64_t Number);
RemarkPart named(llvm::StringRef Key, const llvm::Value &Symbol);
/// " 'name'", if the IR or its debug info has the name of \p Variable.
RemarkPart variableName(const llvm::AllocaInst &Variable);

void remark(const char *Pass, llvm::StringRef Name, Site At,
            llvm::ArrayRef<RemarkPart> Message);
void remarkMissed(const char *Pass, llvm::StringRef Name, Site At,
                  llvm::ArrayRef<RemarkPart> Message);

/// While one lives, this thread gives one remark for each cause and source
/// location, however often that was unrolled, inlined or instantiated. A module
/// that holds remarks holds these.
struct RemarkScope {
  RemarkScope();
  RemarkScope(const RemarkScope &) = delete;
  ~RemarkScope();

  /// The rewrite that runs now, which its remarks name.
  llvm::StringRef Rewrite;
  llvm::StringSet<> Given;

private:
  RemarkScope *Outer;
};

/// For what concerns no function.
void reportModuleWarning(llvm::LLVMContext &Ctx, const llvm::Twine &Message);
void reportWarning(Site At, const llvm::Twine &Message);
void reportError(Site At, const llvm::Twine &Message);

} // namespace nvptx_passes

#endif
