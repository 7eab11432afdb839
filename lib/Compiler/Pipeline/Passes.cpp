// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The only file that turns steps into passes, for opt, clang, llc and the
// library alike.

#include "Compiler/Pipeline/Passes.h"

#include "Compiler/Bounds/KernelAttributes.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/IR/PrivateAccess.h"
#include "Compiler/IR/TargetOf.h"
#include "Compiler/Pipeline/KernelNames.h"
#include "Compiler/Rewrite/OwnCallees.h"
#include "Compiler/Rewrite/Runner.h"
#include "Compiler/Rewrite/SourceNotes.h"
#include "nvptx-passes/LegalizeWarp.h"
#include "nvptx-passes/Registration.h"
#include "nvptx-passes/Tune.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace nvptx_passes {

namespace {

void recordChoices(Module &M, const Plan &P) {
  for (const auto &[Name, Choice] : P.Kernels)
    if (M.getFunction(Name))
      recordRewriteChoice(M, Name, Choice);
}

/// ptx-kernel. Bounds are set only here, after LLVM's pipeline, so that a build
/// without them can start from the same module.
struct KernelChoicesPass : PassInfoMixin<KernelChoicesPass> {
  KernelChoicesPass(const Plan &P, const TargetMachine *TM, Output For)
      : TM(TM), For(For) {
    Given.Kernels = P.Kernels;
  }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    RemarkScope Remarks;
    // The driver has put symbols for the names already.
    Plan Choices = For == Output::PTX
                       ? Given
                       : withKernelSymbols(Given, M, [&](const Twine &Text) {
                           reportModuleWarning(M.getContext(), Text);
                         });
    recordChoices(M, Choices);
    BoundObstacles Obstacles(M);
    for (Function *Kernel : kernelsOf(M))
      if (auto Own = Choices.Kernels.find(Kernel->getName());
          Own != Choices.Kernels.end()) {
        applyBounds(*Kernel, Own->second, targetOf(*Kernel, TM), Obstacles);
        // Kernels that are yet to be tuned in different ways are no twins.
        if (std::string Text = Own->second.str(); !Text.empty())
          Kernel->addFnAttr(marker::Choice, Text);
      }
    return PreservedAnalyses::all();
  }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) const {
    OS << Given.str();
  }
  static bool isRequired() { return true; }

  Plan Given;
  const TargetMachine *TM;
  Output For;
};

bool giveOwnCallees(Module &M, const Plan &P) {
  MapVector<std::string, SmallVector<Function *>, StringMap<unsigned>> ByOptOut;
  for (Function *Kernel : kernelsOf(M))
    if (auto Own = P.Kernels.find(Kernel->getName()); Own != P.Kernels.end() &&
                                                      Own->second.OwnCallees &&
                                                      Own->second.Off.any())
      ByOptOut[Own->second.Off.to_string()].push_back(Kernel);
  for (auto &[Off, Kernels] : ByOptOut)
    copySharedCallees(Kernels);
  return !ByOptOut.empty();
}

/// The rewrites of ptx-tune that belong at one place inside LLVM's pipeline.
struct EarlyTunePass : PassInfoMixin<EarlyTunePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) const {
    if (At == Place::PipelineStart) {
      recordChoices(M, *P);
      if (giveOwnCallees(M, *P))
        MAM.invalidate(M, PreservedAnalyses::none());
    } else {
      hideCopiedCallees(M);
    }
    return RewriteRunner{tuneRewrites() & rewritesAt(At),
                         P->rewrites(),
                         TM,
                         /*GeneratesCode=*/true,
                         At,
                         Tuning == EarlyTuning::ForWholeProgram}
        .run(M, MAM);
  }

  Place At;
  std::shared_ptr<const Plan> P;
  EarlyTuning Tuning;
  const TargetMachine *TM;
};

/// LLVM's managers, for one run of a pipeline outside the host's own.
struct Managers {
  Managers(Module &M, TargetMachine &TM, const PipelineTuningOptions &Options)
      : Instrumentations(M.getContext(), /*DebugLogging=*/false),
        PB(&TM, Options, std::nullopt, &Callbacks) {
    Instrumentations.registerCallbacks(Callbacks, &MAM);
    PB.registerModuleAnalyses(MAM);
    PB.registerCGSCCAnalyses(CGAM);
    PB.registerFunctionAnalyses(FAM);
    PB.registerLoopAnalyses(LAM);
    PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  }

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Instrumentations;
  PassBuilder PB;
};

} // namespace

// The late repairs follow the last ptx-repair or ptx-tune.
static void addRewrites(ModulePassManager &Passes, const Plan &P,
                        const RewriteStep &S, bool IsLast,
                        RewriteRunner Runner) {
  RewriteSet Late = rewritesAt(Place::AfterTuning), Due = Runner.Offered;
  auto Of = [&](RewriteSet Offered, RewriteSet Chosen) {
    Runner.Offered = Offered & Due;
    Runner.Chosen = Chosen;
    return Runner;
  };
  RewriteSet LateRepairs = P.rewrites() & Late,
             Implied = P.impliedRepairs() & ~Late;
  if (S.Repairs)
    return Passes.addPass(
        RewritePass<true>(Of(IsLast ? Due : ~Late, S.Chosen | LateRepairs)));
  if (Implied.any())
    Passes.addPass(RewritePass<true>(Of(Implied, Implied)));
  Passes.addPass(RewritePass<false>(Of(Due, S.Chosen)));
  if (IsLast && LateRepairs.any())
    Passes.addPass(RewritePass<true>(Of(Late, LateRepairs)));
}

static Error addSteps(ModulePassManager &Passes, PassBuilder &PB, const Plan &P,
                      Output For, RewriteSet Done) {
  const TargetMachine *TM = targetMachineOf(PB);
  if (!P.Kernels.empty())
    Passes.addPass(KernelChoicesPass(P, TM, For));
  auto RewriteSteps = count_if(P.Steps, [](const Step &S) {
    return std::holds_alternative<RewriteStep>(S);
  });
  for (Step S : P.Steps) {
    if (auto *Theirs = std::get_if<LLVMStep>(&S)) {
      // Each pass is parsed at the module level, whatever its kind.
      if (Error E =
              PB.parsePassPipeline(Passes, "module(" + Theirs->Text + ")"))
        return E;
    } else if (auto *Dedup = std::get_if<DedupStep>(&S)) {
      if (TM && TM->getTargetTriple().isNVPTX())
        Dedup->Options.Architecture = TM->getTargetCPU();
      if (For == Output::IR || Dedup->Options.Mode != DedupMode::Merge)
        Passes.addPass(DedupKernelsPass(Dedup->Options));
    } else if (auto *Rewrites = std::get_if<RewriteStep>(&S)) {
      addRewrites(Passes, P, *Rewrites, --RewriteSteps == 0,
                  {~Done,
                   {},
                   TM,
                   For == Output::PTX,
                   Place::BeforeCodeGen,
                   /*IsWholeProgram=*/false,
                   P.Libdevice});
    } else if (auto *Spaces = std::get_if<ShortPtrOptions>(&S)) {
      Passes.addPass(ShortPtrPass(*Spaces));
    } else if (auto *Ending = std::get_if<LowerUnreachableOptions>(&S)) {
      Passes.addPass(
          createModuleToFunctionPassAdaptor(LowerUnreachablePass(*Ending, TM)));
    } else {
      assert(std::holds_alternative<WarpStep>(S) && "a step without a pass");
      Passes.addPass(LegalizeWarpPass(TM, For == Output::PTX));
    }
  }
  return Error::success();
}

bool Optimizer::tunesEarly(const Plan &P) const {
  return Tuning != EarlyTuning::Off &&
         (P.rewritesOfAnyKernel() & earlyRewrites()).any() &&
         compat::speedOf(Level) >= 2 && !compat::isForSize(Level);
}

void registerExtensionPoints(PassBuilder &PB,
                             const std::shared_ptr<const Plan> &P,
                             EarlyTuning Tuning) {
  const TargetMachine *TM = targetMachineOf(PB);
  auto AddTuning = [=](ModulePassManager &Passes, OptimizationLevel Level,
                       Place At) {
    if (Optimizer{Level, {}, Tuning}.tunesEarly(*P))
      Passes.addPass(EarlyTunePass{{}, At, P, Tuning, TM});
  };
  PB.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel Level) {
        // The target has added NVVMReflect by now, and the repairs must see
        // libdevice's questions before that answers them.
        ModulePassManager OfTarget = std::exchange(Passes, ModulePassManager());
        Passes.addPass(KernelAttributesPass(TM));
        if (P->find<RewriteStep>()) {
          Passes.addPass(TakeNotesPass());
          Passes.addPass(RewritePass<true>(
              {rewritesAt(Place::PipelineStart), P->rewrites(), TM,
               /*GeneratesCode=*/false, Place::PipelineStart}));
        }
        Passes.addPass(std::move(OfTarget));
        AddTuning(Passes, Level, Place::PipelineStart);
      });
  PB.registerOptimizerEarlyEPCallback([=](ModulePassManager &Passes,
                                          OptimizationLevel Level,
                                          ThinOrFullLTOPhase) {
    AddTuning(Passes, Level, Place::AfterInlining);
  });
  PB.registerOptimizerLastEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        if (P->find<RewriteStep>())
          Passes.addPass(SettleNotesPass());
      });
}

void registerPasses(PassBuilder &PB,
                    std::function<void(Error)> OnBadParameter) {
  using Nested = ArrayRef<PassBuilder::PipelineElement>;
  auto Parse = [OnBadParameter = std::move(OnBadParameter)](
                   StringRef Text, Nested Inner) -> std::optional<Plan> {
    if (!Inner.empty() || !namesOurPass(Text))
      return std::nullopt;
    Expected<Plan> P = Plan::parse(Text, Output::IR);
    if (!P && OnBadParameter)
      OnBadParameter(P.takeError());
    return expectedToOptional(std::move(P));
  };
  PB.registerPipelineParsingCallback(
      [Parse, &PB](StringRef Text, ModulePassManager &Passes, Nested Inner) {
        std::optional<Plan> P = Parse(Text, Inner);
        return P && !errorToBool(addSteps(Passes, PB, *P, Output::IR, {}));
      });
  PB.registerPipelineParsingCallback(
      [Parse, TM = targetMachineOf(PB)](
          StringRef Text, FunctionPassManager &Passes, Nested Inner) {
        std::optional<Plan> P = Text.starts_with("ptx-lower-unreachable")
                                    ? Parse(Text, Inner)
                                    : std::nullopt;
        if (P)
          Passes.addPass(
              LowerUnreachablePass(*P->find<LowerUnreachableOptions>(), TM));
        return P.has_value();
      });

  // For -print-after=NAME and the like.
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks())
    for (auto [Class, Name] :
         {std::pair(LegalizeWarpPass::name(), "ptx-legalize-warp"),
          {DedupKernelsPass::name(), "ptx-dedup-kernels"},
          {RewritePass<true>::name(), RepairPassName},
          {RewritePass<false>::name(), TunePassName},
          {ShortPtrPass::name(), "ptx-short-ptr"},
          {LowerUnreachablePass::name(), "ptx-lower-unreachable"}})
      Callbacks->addClassToPassName(Class, Name);
}

void runOptimizer(const Plan &P, const Optimizer &How, Module &M,
                  TargetMachine &TM) {
  Managers All(M, TM, How.Options);
  registerExtensionPoints(All.PB, std::make_shared<Plan>(P), How.Tuning);
  ModulePassManager Passes = All.PB.buildPerModuleDefaultPipeline(How.Level);
  if (P.find<WarpStep>())
    Passes.addPass(LegalizeWarpPass(&TM));
  Passes.run(M, All.MAM);
}

Error runSteps(const Plan &P, Module &M, TargetMachine &TM, Output For,
               RewriteSet Done) {
  Managers All(M, TM, PipelineTuningOptions());
  // LLVM's passes among the steps may include a default pipeline.
  registerPasses(All.PB);
  registerExtensionPoints(All.PB, std::make_shared<Plan>(P), EarlyTuning::Off);
  ModulePassManager Passes;
  Passes.addPass(KernelAttributesPass(&TM));
  if (Error E = addSteps(Passes, All.PB, P, For, Done))
    return E;
  Passes.run(M, All.MAM);
  return Error::success();
}

Expected<TunePass> TunePass::create(StringRef Parameters) {
  Expected<Plan> P =
      Plan::parse((TunePassName + ("<" + Parameters) + ">").str(), Output::IR);
  if (!P)
    return P.takeError();
  PassBuilder PB;
  TunePass Result;
  if (Error E = addSteps(Result.Passes, PB, *P, Output::IR, {}))
    return E;
  return Result;
}

} // namespace nvptx_passes
