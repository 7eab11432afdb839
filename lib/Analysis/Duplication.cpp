// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Assembly that does not lex as expected errs on the side of no.

#include "Analysis/Duplication.h"

#include "PTX/Tokens.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptx_passes {

static bool definesNames(StringRef Text) {
  int Depth = 0;
  bool StartsStatement = true;
  for (PTXTokens Tokens(Text, PTXDialect::InlineAsm); !Tokens.done();) {
    StringRef Token = Tokens.next();
    Depth += (Token == "{" || Token == "$(") - (Token == "}" || Token == "$)");
    if (Depth <= 0 &&
        (Token == ":" ||
         (StartsStatement && Token.starts_with(".") && Token != ".pragma")))
      return true;
    // A second copy would take memory of its own.
    if (StartsStatement &&
        (Token.starts_with(".shared") || Token.starts_with(".global") ||
         Token.starts_with(".local")))
      return true;
    StartsStatement =
        Token == "{" || Token == "$(" || Token == ";" || Token == "}";
  }
  return Depth != 0;
}

bool canDuplicate(const BasicBlock &BB) {
  return !BB.hasAddressTaken() && none_of(BB, [](const Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    auto *Asm = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    return I.getType()->isTokenTy() || isa<IndirectBrInst, CallBrInst>(I) ||
           (Call && Call->cannotDuplicate()) ||
           (Asm && definesNames(Asm->getAsmString()));
  });
}

} // namespace nvptx_passes
