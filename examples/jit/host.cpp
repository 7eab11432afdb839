// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// host-cxx FILE.ll: prints the module's PTX, and what to launch for each folded
// name.

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include <nvptx-passes/Compile.h>

int main(int Argc, char **Argv) {
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Problem;
  auto Module = llvm::parseIRFile(Argc > 1 ? Argv[1] : "-", Problem, Context);
  if (!Module) {
    Problem.print(Argv[0], llvm::errs());
    return 1;
  }

  auto Result = nvptx_passes::compileToPTX(
      *Module, {"sm_90", "+ptx80", "ptx-default<fold>"});
  if (!Result) {
    llvm::errs() << toString(Result.takeError()) << '\n';
    return 1;
  }
  llvm::outs() << Result->PTX;
  for (const auto &[Removed, Kept] : Result->Folded.entries())
    llvm::outs() << "// for " << Removed << " launch " << Kept << '\n';
}
