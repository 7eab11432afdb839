// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The C interface, as a thin layer over compileToPTX.

#include "nvptx-passes/nvptx-passes.h"

#include "IR/ParseIR.h"
#include "nvptx-passes/Compile.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace nvptx_passes;

struct NVPTXPassesResult {
  explicit NVPTXPassesResult(Expected<CompileResult> Outcome) {
    if (!Outcome) {
      Error = toString(Outcome.takeError());
      return;
    }
    Compiled = std::move(*Outcome);
    FoldMapJSON = Compiled.Folded.toJSON();
    Warnings = join(Compiled.Warnings, "\n");
  }

  std::optional<std::string> Error;
  CompileResult Compiled;
  std::string FoldMapJSON, Warnings;
};

NVPTXPassesResult *NVPTXPassesCompileModule(LLVMOpaqueModule *Module,
                                            const char *CPU,
                                            const char *Features,
                                            const char *Passes,
                                            unsigned OptLevel) {
  if (!Module || !CPU)
    return new NVPTXPassesResult(
        createStringError("a module and a GPU name are needed"));
  return new NVPTXPassesResult(compileToPTX(
      *unwrap(Module), {CPU, Features ? Features : "",
                        Passes ? Passes : CompileOptions().Passes, OptLevel}));
}

NVPTXPassesResult *NVPTXPassesCompile(const char *IR, size_t Size,
                                      const char *CPU, const char *Features,
                                      const char *Passes, unsigned OptLevel) {
  LLVMContext Ctx;
  auto M = parseModule(IR ? StringRef(IR, Size) : "", Ctx);
  if (!M)
    return new NVPTXPassesResult(M.takeError());
  return NVPTXPassesCompileModule(wrap(M->get()), CPU, Features, Passes,
                                  OptLevel);
}

const char *NVPTXPassesGetError(const NVPTXPassesResult *Result) {
  return Result->Error ? Result->Error->c_str() : nullptr;
}

const char *NVPTXPassesGetPTX(const NVPTXPassesResult *Result) {
  return Result->Error ? nullptr : Result->Compiled.PTX.c_str();
}

const char *NVPTXPassesGetFoldMap(const NVPTXPassesResult *Result) {
  return Result->Error ? nullptr : Result->FoldMapJSON.c_str();
}

const char *NVPTXPassesResolveKernel(const NVPTXPassesResult *Result,
                                     const char *Name) {
  const FoldMap::Entries &Entries = Result->Compiled.Folded.entries();
  auto It = Entries.find(Name);
  return It == Entries.end() ? Name : It->second.c_str();
}

const char *NVPTXPassesGetWarnings(const NVPTXPassesResult *Result) {
  return Result->Warnings.c_str();
}

void NVPTXPassesDispose(NVPTXPassesResult *Result) { delete Result; }
