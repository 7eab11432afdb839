// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one way through: optimise, generate, ask ptxas, choose.
//
// A function that needs more than stock code does, and so could lose a launch,
// gets the first of these that fits:
//
//   the same code with a cap, unless that spills more than stock code does;
//   a modest version, with wide pointers and no rewrite that costs registers;
//   untuned code with the repairs; and that with a cap.
//
// Stock code and each further version are built from a snapshot of the module,
// cut down to the functions in doubt.

#include "Compiler/Driver/CompileModule.h"

#include "Binary/PTX/Entries.h"
#include "Compiler/Driver/BuildReport.h"
#include "Compiler/Driver/Choices.h"
#include "Compiler/Driver/Describe.h"
#include "Compiler/Driver/Generate.h"
#include "Compiler/Driver/LaunchCheck.h"
#include "Compiler/Driver/PointerWidths.h"
#include "Compiler/Driver/Slice.h"
#include "Compiler/Driver/SmallKernels.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/TargetOf.h"
#include "Compiler/Rewrite/ChangeLog.h"
#include "Toolkit/Ptxas.h"
#include "nvptx-passes/FoldMap.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/CodeGen/TargetPassConfig.h"

using namespace llvm;

namespace nvptx_passes {

// Choices go by name. The back end would number these too.
static void nameFunctions(Module &M) {
  unsigned Unnamed = 0;
  for (Function &F : M)
    if (!F.hasName() && !F.hasLocalLinkage())
      F.setName("__unnamed_" + Twine(++Unnamed));
}

static void startLogs(Module &M, const Plan &P) {
  if (TrialFolder::ofThisProcess() || !P.ReportFolder.empty())
    startChangeLog(M);
  if (any_of(
          ArrayRef<const char *>{RepairPassName, TunePassName, "ptx-short-ptr"},
          [&](const char *Pass) { return wantsRemarks(M.getContext(), Pass); }))
    holdRemarks(M);
}

Plan beginOptimizing(Module &M, Job &J, const Optimizer &How) {
  if (!How.tunesEarly(J.Passes))
    return J.Passes;
  nameFunctions(M);
  startLogs(M, J.Passes);
  Job::Start &Start = J.Unoptimized.emplace(Job::Start{Snapshot(M), How, {}});
  // compileModule does the same again, and reports what is wrong.
  return expectedToOptional(choosePlan(J, M, Start.Facts, /*Warn=*/false))
      .value_or(J.Passes);
}

static RewriteSet rewritesDone(const Job &J) {
  return J.Unoptimized ? earlyRewrites() : RewriteSet();
}

namespace {
/// What further builds of the module First start from.
struct Source {
  const Snapshot &Module;
  const llvm::Module &First;
  const Job &J;
};
} // namespace

// Builds the functions Only, or all if that is empty, or cannot be cut out.
static Expected<Code> rebuild(const Plan &P, const Source &From,
                              ArrayRef<StringRef> Only) {
  LLVMContext Ctx;
  std::unique_ptr<Module> M = From.Module.read(Ctx);
  bool IsPart =
      !Only.empty() && sliceModule(*M, Only, From.J.Unoptimized.has_value());
  if (From.J.Unoptimized)
    runOptimizer(P, From.J.Unoptimized->How, *M, *From.J.TM);
  Expected<Code> Result = generate(keepingFoldMap(P, From.First, *M), *M,
                                   *From.J.TM, rewritesDone(From.J));
  if (Result && hasErrors(*M))
    return createStringError("the module cannot be compiled as '" + P.str() +
                             "'");
  if (Result)
    Result->IsPart = IsPart;
  return Result;
}

static Error measureStock(WatchList InDoubt, const WatchList &All,
                          const Plan &P, const Source &From,
                          const Assembler &Ptxas) {
  if (InDoubt.empty())
    return Error::success();
  // A kernel that `fold` has removed is launched as its twin, which must suit
  // both.
  FoldMap Folded = FoldMap::fromModule(From.First);
  StringMap<Watched *> Kept;
  for (Watched *W : InDoubt)
    Kept[Folded.resolve(W->Name)] = W;
  for (Watched *W : All)
    if (StringRef Twin = Folded.resolve(W->Name);
        Twin != W->Name && Kept.contains(Twin))
      InDoubt.push_back(W);
  Expected<Code> Stock = rebuild(stockPlan(P), From, namesOf(InDoubt));
  if (!Stock)
    return Stock.takeError();
  return measure(Ptxas, *Stock, InDoubt, [&](Watched &W, Resources Needs) {
    std::optional<Resources> &Least =
        Kept.lookup(Folded.resolve(W.Name))->Stock;
    if (!Least || (Needs.Registers && Needs.Registers < Least->Registers))
      Least = std::move(Needs);
  });
}

// Current is the tuned code of P, and P becomes the plan of the result. A
// RefusedPTX means that ptxas could not say.
static Expected<std::string> chooseVersions(Code Current, Plan &P,
                                            const Source &From,
                                            const Assembler &Ptxas,
                                            const WatchList &All) {
  PTXTarget Target = targetOf(*From.J.TM);
  auto IsOver = [&](Watched *W) { return !W->fits(W->Needs, Target); };
  for (WatchList Changed = All;;) {
    // Ask ptxas.
    if (Error E =
            measure(Ptxas, Current, Changed, [](Watched &W, Resources Needs) {
              W.Needs = std::move(Needs);
              W.IsCapped = false;
            }))
      return E;

    // What is not safe in itself may take as much as stock code does.
    if (Error E = measureStock(
            filter_to_vector(
                Changed, [&](Watched *W) { return !W->Stock && IsOver(W); }),
            All, P, From, Ptxas))
      return E;

    // Choose: a cap, or else the next version.
    WatchList Over = filter_to_vector(Changed, IsOver);
    if (Error E = tryCaps(Ptxas, Current, Over, Target))
      return E;
    Changed.clear();
    for (Watched *W : Over) {
      W->Wanted = W->Wanted.value_or(W->Needs);
      if (W->IsCapped || W->Version == Watched::Untuned)
        continue;
      chooseVersion(P, *W,
                    W->Version == Watched::Tuned ? Watched::Modest
                                                 : Watched::Untuned);
      Changed.push_back(W);
    }
    if (Changed.empty())
      return withCaps(Current, All, Target);

    // Optimise and generate those again.
    Expected<Code> Next = rebuild(P, From, namesOf(Changed));
    if (Next && spliceFrom(Current, *Next, Current.symbolsOf(namesOf(Changed)),
                           withEntriesOf))
      continue;
    // A callee or a variable has changed with them, and so may its other users.
    if (Next && Next->IsPart)
      Next = rebuild(P, From, {});
    if (Error E = std::move(Next).moveInto(Current))
      return E;
    Changed = All;
  }
}

// The code of a kernel is the same in a build of the whole module as in one of
// a slice, so that tells what has become of all of them.
static Error describeAgain(Code &Final, const Plan &P, const Source &From) {
  Expected<Code> Whole = rebuild(P, From, {});
  if (!Whole)
    return Whole.takeError();
  Final.Changes = std::move(Whole->Changes);
  Final.Remarks = std::move(Whole->Remarks);
  return Error::success();
}

// All gets the functions that the launch check has watched.
static Expected<Code> generateAndCheck(Plan P, Module &M, const Job &J,
                                       std::vector<Watched> &All) {
  bool IsDescribed = holdsRemarks(M) || !P.ReportFolder.empty();
  PTXTarget Target = targetOf(*J.TM);
  bool ChangesCode = P.find<RewriteStep>() || narrowsPointers(P, M) ||
                     P.find<LowerUnreachableOptions>() || !P.Kernels.empty();
  Assembler Ptxas;
  if (ChangesCode && !TargetPassConfig::hasLimitedCodeGenPipeline()) {
    if (Error E = chooseAssembler(P.Launch, J.Ptxas, M).moveInto(Ptxas))
      return E;
    nameFunctions(M);
    All = functionsToWatch(M, P, Target, !Ptxas.isWholeProgram());
    boundSmallKernels(P, All, M, Ptxas);
  }
  // As in tryCaps, a cap might override a lower -maxrregcount.
  for (const Watched &W : All)
    if (auto Own = P.Kernels.find(W.Name);
        Own != P.Kernels.end() && !Ptxas.FlagsAreKnown)
      Own->second.Registers = std::min(Own->second.Registers, W.SafeRegisters);
  bool HasPtxas = !Ptxas.Program.empty();
  if (!HasPtxas)
    P = withoutCheck(std::move(P), All, M, "no ptxas was found");
  if (All.empty() || (!HasPtxas && !J.Unoptimized))
    return generate(P, M, *J.TM, rewritesDone(J));

  std::optional<Snapshot> AsGiven;
  Source From{J.Unoptimized ? J.Unoptimized->Module : AsGiven.emplace(M), M, J};
  Expected<Code> Tuned = generate(P, M, *J.TM, rewritesDone(J));
  if (!Tuned || hasErrors(M))
    return Tuned;
  if (HasPtxas) {
    Plan Chosen = P;
    Error Failure =
        chooseVersions({std::move(Tuned->PTX), Tuned->Symbols}, Chosen, From,
                       Ptxas, WatchList(make_pointer_range(All)))
            .moveInto(Tuned->PTX);
    if (!Failure) {
      reportVersions(All, M, Target);
      if (IsDescribed && any_of(All, [](const Watched &W) {
            return W.Version != Watched::Tuned;
          }))
        if (Error E = describeAgain(*Tuned, Chosen, From))
          return E;
      return Tuned;
    }
    if (!Failure.isA<RefusedPTX>())
      return Failure;
    P = withoutCheck(std::move(P), All, M, toString(std::move(Failure)));
  }
  return rebuild(P, From, {});
}

// Also writes the report.
static Expected<Code> generateAndReport(const Plan &P, Module &M,
                                        const Job &J) {
  std::vector<Watched> Checked;
  if (P.ReportFolder.empty() || TargetPassConfig::hasLimitedCodeGenPipeline())
    return generateAndCheck(P, M, J, Checked);

  nameFunctions(M);
  Expected<Assembler> Ptxas = chooseAssembler(P.Launch, J.Ptxas, M);
  if (!Ptxas)
    return Ptxas.takeError();
  CompiledUnit Unit{J.Source.empty() ? M.getSourceFileName() : J.Source,
                    J.Object, J.TM->getTargetCPU().str(), "", surveyKernels(M)};
  Snapshot Start = J.Unoptimized ? J.Unoptimized->Module : Snapshot(M);
  Expected<Code> Ours = generateAndCheck(P, M, J, Checked);
  if (!Ours || hasErrors(M))
    return Ours;
  // Stock code that does not compile is shown as 0.
  Code Stock = expectedToOptional(rebuild(stockPlan(P), {Start, M, J}, {}))
                   .value_or(Code());
  if (Error E = completeKernels(Unit.Kernels, *Ours, Stock, Checked, *Ptxas,
                                targetOf(*J.TM)))
    return E;
  if (Error E = storeUnit(std::move(Unit), P.ReportFolder))
    return E;
  return Ours;
}

Expected<std::string> compileModule(Module &M, const Job &J) {
  startLogs(M, J.Passes);
  std::optional<ModuleFacts> Facts =
      J.Unoptimized ? J.Unoptimized->Facts : std::nullopt;
  Expected<Plan> Chosen = choosePlan(J, M, Facts, /*Warn=*/true);
  if (!Chosen)
    return Chosen.takeError();
  Plan P = withChosenWidths(std::move(*Chosen), M);

  std::optional<TrialFolder> Trial = TrialFolder::ofThisProcess();
  std::vector<KernelFacts> Kernels;
  if (Trial)
    Kernels = describeKernels(P, M, *J.TM, Facts->Hashes);
  Expected<Code> Final = generateAndReport(P, M, J);
  if (!Final)
    return Final.takeError();
  erase_if(Final->Remarks, [Folded = FoldMap::fromModule(M)](auto &Remark) {
    return Folded.resolve(Remark.Function) != Remark.Function;
  });
  release(Final->Remarks, M.getContext());
  if (Trial) {
    describeCode(Kernels, M, Final->PTX);
    if (Error E = Trial->addFacts(Kernels))
      return E;
  }
  return std::move(Final->PTX);
}

Expected<std::string> printAfterSteps(const Module &M, const Job &J) {
  LLVMContext Ctx;
  std::unique_ptr<Module> Copy = Snapshot(M).read(Ctx);
  takeHeldRemarks(*Copy);
  Plan P = withSymbols(J, *Copy, /*Warn=*/false);
  P.erase<DedupStep>();
  if (Error E = runSteps(P, *Copy, *J.TM, Output::PTX, rewritesDone(J)))
    return E;
  std::string Text;
  raw_string_ostream(Text) << *Copy;
  return Text;
}

Error runWithoutCheck(Module &M, const Job &J, Output For, StringRef Reason) {
  Plan P = withSymbols(J, M, /*Warn=*/true);
  P.erase<DedupStep>();
  P.erase<ShortPtrOptions>();
  // Nothing here tells whether the code will be linked.
  std::vector<Watched> All =
      functionsToWatch(M, P, targetOf(*J.TM), /*MayBeLinked=*/true);
  if ((P.rewritesOfAnyKernel() & tuneRewrites()).any())
    P = withoutCheck(std::move(P), All, M, Reason);
  return runSteps(P, M, *J.TM, For);
}

} // namespace nvptx_passes
