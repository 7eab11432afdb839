// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each row has the whole module before the next, so that a rewrite sees in a
// callee what the rewrites before it have done there.

#include "Compiler/Rewrite/Runner.h"

#include "Compiler/Analysis/Growth/Duplication.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/TargetOf.h"
#include "Compiler/Rewrite/ChangeLog.h"
#include "Compiler/Rewrite/KernelChoices.h"
#include "Compiler/Rewrite/SourceNotes.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace nvptx_passes {

namespace {

/// One run over one module, with what its rows share.
class Run {
public:
  Run(const RewriteRunner &Pass, Module &M, FunctionAnalysisManager &FAM)
      : Pass(Pass), M(M), FAM(FAM), Stacks(M),
        IsWholeProgram(Pass.IsWholeProgram && !needsDeviceLink(M)) {
    findFunctions();
  }

  bool tunes() const {
    RewriteSet Tuning = Pass.Offered & tuneRewrites();
    return any_of(Wanted, [&](const auto &Entry) {
      return (Entry.second.Rewrites & Tuning).any();
    });
  }
  bool onModule(const Rewrite &R);
  bool onEachFunction(const Rewrite &R, size_t Row);

private:
  void findFunctions() {
    Kernels = kernelsOf(M);
    Wanted = choicesByFunction(M, Pass.Chosen);
    Stacks.invalidate();
  }
  bool admits(const Rewrite &R, Function &F);

  const RewriteRunner &Pass;
  Module &M;
  FunctionAnalysisManager &FAM;
  SetVector<Function *> Kernels;
  DenseMap<Function *, FunctionChoice> Wanted;
  StackAnalysis Stacks;
  GrowthBudget Growth;
  bool IsWholeProgram;
  BackEndProbe Probe;
  RemarkScope Remarks;
  std::optional<bool> HasUnrepairedAtomics;
  std::optional<AssemblyNames> Names;
};

} // namespace

bool Run::onModule(const Rewrite &R) {
  SaveAndRestore<StringRef> Naming(Remarks.Rewrite, R.Name);
  ModuleContext Context{Pass.TM, Pass.GeneratesCode, Pass.Libdevice};
  // It does not say which functions it has changed.
  StringMap<uint64_t> Before;
  if (keepsChangeLog(M))
    for (Function &F : M)
      Before[F.getName()] = StructuralHash(F, /*DetailedHash=*/true);
  if (!R.RunOnModule(M, Context))
    return false;
  SmallVector<Function *> Rewritten;
  for (Function &F : M)
    if (auto Old = Before.find(F.getName());
        Old != Before.end() &&
        Old->second != StructuralHash(F, /*DetailedHash=*/true))
      Rewritten.push_back(&F);
  noteChanges(R.Name, Rewritten);
  assert(!verifyModule(M, &errs()) && "a rewrite left invalid IR");
  // It may have added and removed functions.
  FAM.clear();
  findFunctions();
  return true;
}

bool Run::admits(const Rewrite &R, Function &F) {
  if (R.Kind == RewriteKind::Repair || F.hasOptNone())
    return R.Kind == RewriteKind::Repair;
  if (R.Kind != RewriteKind::CostsRegisters || !Stacks.isRecursive(F))
    return true;
  if (Pass.Now == Place::BeforeCodeGen)
    remarkMissed(TunePassName, "Recursive", F,
                 {named("Function", F),
                  " gets no rewrite that costs registers: it may run in a "
                  "recursion, whose stack is limited"});
  return false;
}

bool Run::onEachFunction(const Rewrite &R, size_t Row) {
  auto NamedInAssembly = [&]() -> const AssemblyNames & {
    return Names ? *Names : Names.emplace(M);
  };
  DenseSet<Function *> Settled;
  bool Changed = false;
  SmallVector<Function *> Rewritten;
  for (Function &F : M) {
    // A rewrite has added this one.
    if (!F.isDeclaration() && !Wanted.contains(&F))
      findFunctions();
    if (F.isDeclaration() || !Wanted[&F].Rewrites[Row] || !admits(R, F))
      continue;
    SaveAndRestore<StringRef> Naming(Remarks.Rewrite, R.Name);
    RewriteContext Context{Wanted[&F],
                           FAM,
                           Probe,
                           targetOf(F, Pass.TM),
                           Pass.GeneratesCode || namesTarget(F, Pass.TM),
                           Kernels.contains(&F),
                           Pass.Now,
                           IsWholeProgram,
                           NamedInAssembly,
                           Stacks,
                           Growth,
                           HasUnrepairedAtomics,
                           Settled};
    if (!R.Run(F, Context))
      continue;
    assert(!verifyFunction(F, &errs()) && "a rewrite left invalid IR");
    FAM.invalidate(F, PreservedAnalyses::none());
    Changed = true;
    if (!Context.OnlyKeptNotes)
      Rewritten.push_back(&F);
  }
  noteChanges(R.Name, Rewritten);
  return Changed;
}

PreservedAnalyses RewriteRunner::run(Module &M,
                                     ModuleAnalysisManager &MAM) const {
  if (!isDeviceModule(M))
    return PreservedAnalyses::all();
  Run Rows(*this, M,
           MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  bool Tunes = Rows.tunes();
  bool Changed = Now == Place::BeforeCodeGen && noteBuiltInAtomics(M);
  // Until then, LLVM inlines and unrolls as it would without us.
  if (Tunes && Now != Place::PipelineStart)
    Changed |= keepAssemblySingle(M);
  for (auto [Row, R] : enumerate(allRewrites()))
    if (Offered[Row])
      Changed |=
          R.Run ? Rows.onEachFunction(R, Row) : Chosen[Row] && Rows.onModule(R);
  if (Tunes && Now == Place::BeforeCodeGen)
    for (Function &F : M)
      Changed |= hideRefusedOperands(F);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace nvptx_passes
