// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The function of a held remark may be gone when it is given, or be in another
// context. A host reads only its name and the location, so both are made anew.

#include "Compiler/IR/HeldRemarks.h"

#include "Compiler/IR/Markers.h"
#include "Compiler/IR/TextRecords.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace nvptx_passes {

void holdRemarks(Module &M) { M.getOrInsertNamedMetadata(marker::Remarks); }

bool holdsRemarks(const Module &M) {
  return M.getNamedMetadata(marker::Remarks);
}

void hold(Module &M, const DiagnosticInfoIROptimization &Remark) {
  DiagnosticLocation Loc = Remark.getLocation();
  StringRef File = Loc.isValid() ? Loc.getRelativePath() : "";
  std::string Path = Loc.isValid() ? Loc.getAbsolutePath() : "", Arguments;
  StringRef Folder = Path;
  if (!Folder.consume_back(File))
    Folder = "";
  for (const auto &Argument : Remark.getArgs())
    Arguments += Argument.Key + '\0' + Argument.Val + '\0';
  addTextRecord(M, marker::Remarks,
                {Remark.getPassName(), Remark.getRemarkName(),
                 Remark.getFunction().getName(), File, Folder,
                 utostr(Loc.getLine()), utostr(Loc.getColumn()),
                 Remark.isMissed() ? "missed" : "", Arguments});
}

std::vector<HeldRemark> takeHeldRemarks(Module &M) {
  std::vector<HeldRemark> All;
  for (auto [Pass, Name, Function, File, Folder, Line, Column, Missed,
             Arguments] : textRecords<9>(M, marker::Remarks)) {
    HeldRemark &Held = All.emplace_back();
    std::tie(Held.Pass, Held.Name, Held.Function, Held.File, Held.Folder) =
        std::tie(Pass, Name, Function, File, Folder);
    to_integer(Line, Held.Line);
    to_integer(Column, Held.Column);
    Held.IsMissed = !Missed.empty();
    for (StringRef Text : split(Arguments, '\0'))
      Held.Arguments.emplace_back(Text);
  }
  if (NamedMDNode *Records = M.getNamedMetadata(marker::Remarks))
    Records->eraseFromParent();
  return All;
}

static DiagnosticLocation locationOf(const HeldRemark &Held, LLVMContext &Ctx) {
  if (Held.File.empty())
    return {};
  Metadata *File = DIFile::get(Ctx, Held.File, Held.Folder);
  return DebugLoc(DILocation::get(Ctx, Held.Line, Held.Column,
                                  DILexicalBlockFile::get(Ctx, File, File, 0)));
}

void release(ArrayRef<HeldRemark> Remarks, LLVMContext &Ctx) {
  Module StandIns("", Ctx);
  for (const HeldRemark &Held : Remarks) {
    Function *F = Function::Create(
        FunctionType::get(Type::getVoidTy(Ctx), /*isVarArg=*/false),
        GlobalValue::ExternalLinkage, Held.Function, StandIns);
    BasicBlock *Body = BasicBlock::Create(Ctx, "", F);
    auto Give = [&](auto Remark) {
      for (size_t At = 0; At + 1 < Held.Arguments.size(); At += 2)
        Remark << DiagnosticInfoOptimizationBase::Argument(
            Held.Arguments[At], Held.Arguments[At + 1]);
      Ctx.diagnose(Remark);
    };
    DiagnosticLocation Loc = locationOf(Held, Ctx);
    if (Held.IsMissed)
      Give(OptimizationRemarkMissed(Held.Pass.c_str(), Held.Name, Loc, Body));
    else
      Give(OptimizationRemark(Held.Pass.c_str(), Held.Name, Loc, Body));
    F->eraseFromParent();
  }
}

} // namespace nvptx_passes
