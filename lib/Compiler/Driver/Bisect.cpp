// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A step is one rewrite of one kernel that changes it when all rewrites run. A
// trial on a copy finds those, so the numbers do not depend on the limit.
//
// A rewrite that is no step stays off. It might otherwise take up what an
// earlier one has left, and bring a change that no step stands for.

#include "Compiler/Driver/Bisect.h"

#include "Compiler/Driver/PointerWidths.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Rewrite/ChangeLog.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral Capping = "registers";

// Repairs come first, or a step could fail for the lack of one.
static SmallVector<StringRef> optionalSteps(const Plan &P) {
  RewriteSet Optional = P.rewritesOfAnyKernel() & ~repairsThatBuildsNeed() &
                        ~(repairRewrites() & rewritesAt(Place::PipelineStart));
  SmallVector<StringRef> Names = namesOf(Optional & repairRewrites());
  append_range(Names, namesOf(Optional & tuneRewrites()));
  append_values(Names, NarrowingName, Capping);
  return Names;
}

bool needsBisectSteps(const Plan &P) {
  std::optional<BisectFolder> Folder = BisectFolder::ofThisProcess();
  return Folder ? Folder->isFirstBuild() : P.BisectLimit.has_value();
}

BisectSteps stepsThatChange(Plan P, const Snapshot &Start, const Optimizer *How,
                            TargetMachine &TM) {
  LLVMContext Ctx;
  std::unique_ptr<Module> M = Start.read(Ctx);
  startChangeLog(*M);
  P.erase<DedupStep>();
  if (How)
    runOptimizer(P, *How, *M, TM);
  P = withChosenWidths(std::move(P), *M);
  // The real build reports what is wrong.
  consumeError(
      runSteps(P, *M, TM, Output::PTX, How ? earlyRewrites() : RewriteSet()));

  ChangeLog Changes = readChangeLog(*M);
  for (const auto &[Name, Choice] : P.Kernels) {
    if (Choice.Wide)
      Changes[Name].erase(NarrowingName.str());
    if (Choice.Registers)
      Changes[Name].emplace(Capping);
  }
  SmallVector<Function *, 0> Kernels = kernelsOf(*M).takeVector();
  sort(Kernels,
       [](Function *A, Function *B) { return A->getName() < B->getName(); });
  BisectSteps Steps;
  SmallVector<StringRef> Names = optionalSteps(P);
  for (Function *Kernel : Kernels)
    for (StringRef Name : Names)
      if (Changes[Kernel->getName()].count(Name.str()))
        Steps.push_back({Kernel->getName().str(), Name.str()});
  return Steps;
}

static Plan withOnlySteps(Plan P, Module &M, ArrayRef<BisectStep> Allowed) {
  StringMap<StringSet<>> OfKernel;
  for (const BisectStep &Step : Allowed)
    OfKernel[Step.Symbol].insert(Step.Rewrite);
  SmallVector<StringRef> Names = optionalSteps(P);
  for (Function *Kernel : kernelsOf(M))
    for (StringRef Name : Names) {
      if (OfKernel[Kernel->getName()].contains(Name))
        continue;
      KernelChoice &Choice = P.Kernels[Kernel->getName().str()];
      Choice.Off |= rewriteNamed(Name);
      Choice.On &= ~Choice.Off;
      Choice.Wide |= Name == NarrowingName;
      Choice.Registers *= Name != Capping;
    }
  return P;
}

static void announceLast(Module &M, ArrayRef<BisectStep> Steps, size_t Limit) {
  size_t Last = std::min(Limit, Steps.size());
  if (Function *Kernel = Last ? M.getFunction(Steps[Last - 1].Symbol) : nullptr)
    reportWarning(*Kernel, "ptx-bisect: step " + Twine(Last) + " of " +
                               Twine(Steps.size()) + " is " +
                               Steps[Last - 1].Rewrite + " in " +
                               quotedName(*Kernel));
}

Expected<Plan> withBisection(Plan P, Module &M, BisectSteps Steps,
                             bool Announce) {
  std::optional<unsigned> Limit = std::exchange(P.BisectLimit, std::nullopt);
  std::optional<BisectFolder> Folder = BisectFolder::ofThisProcess();
  if (Folder && Folder->isFirstBuild()) {
    if (Error E = Announce ? Folder->addSteps(Steps) : Error::success())
      return E;
    return P;
  }
  if (Folder) {
    if (Error E = Folder->allowedSteps().moveInto(Steps))
      return E;
    return withOnlySteps(std::move(P), M, Steps);
  }
  if (Limit && Announce)
    announceLast(M, Steps, *Limit);
  if (!Limit || (*Limit && *Limit >= Steps.size()))
    return P;
  return withOnlySteps(std::move(P), M, ArrayRef(Steps).take_front(*Limit));
}

} // namespace nvptx_passes
