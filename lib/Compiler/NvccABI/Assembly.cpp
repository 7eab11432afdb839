// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM merges two equal statements that are not volatile, whatever lies between
// them. nvcc does not, so this loads twice:
//
//   asm("ld.shared.u32 %0, [%1];" : "=r"(Old) : "r"(Address));
//   __syncthreads();
//   asm("ld.shared.u32 %0, [%1];" : "=r"(New) : "r"(Address));
//
// A statement whose result may change in time is therefore made volatile.

#include "Compiler/NvccABI/Assembly.h"

#include "Binary/PTX/Parser.h"
#include "Compiler/IR/InstructionUtils.h"

using namespace llvm;

namespace nvptx_passes {

static bool mayChangeInTime(const PTXStatement &S) {
  // No thread may write what .nc and a texture read.
  if (S.Text.contains('['))
    return !S.has(".nc") && S.Opcode != "tex";
  return S.Opcode == "activemask" || S.Text.contains("%clock") ||
         S.Text.contains("%globaltimer");
}

static bool mayChangeInTime(StringRef Text) {
  PTXParser Parser(Text, PTXDialect::InlineAsm);
  while (const PTXStatement *S = Parser.next())
    if (S->Kind == PTXStatement::Instruction && mayChangeInTime(*S))
      return true;
  return Parser.failed();
}

void keepAssemblyThatReads(Module &M) {
  for (Function &F : M)
    for (CallInst *Call : collect<CallInst>(F)) {
      InlineAsm *Asm = inlineAsmOf(*Call);
      if (!Asm || Asm->hasSideEffects() ||
          !mayChangeInTime(Asm->getAsmString()))
        continue;
      Call->setCalledOperand(
          InlineAsm::get(Asm->getFunctionType(), Asm->getAsmString(),
                         Asm->getConstraintString(), /*hasSideEffects=*/true));
      Call->removeFnAttr(Attribute::Memory);
    }
}

} // namespace nvptx_passes
