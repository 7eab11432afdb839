// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The only file that turns steps into passes, for opt, clang, llc and the
// library alike.

#include "Pipeline/Passes.h"

#include "IR/PrivateAccess.h"
#include "Transforms/KernelChoices.h"
#include "Transforms/SourceNotes.h"
#include "nvptx-passes/LegalizeWarp.h"
#include "nvptx-passes/Registration.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

struct RecordChoicesPass : PassInfoMixin<RecordChoicesPass> {
  explicit RecordChoicesPass(const Plan &P) { Choices.Kernels = P.Kernels; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    for (const auto &[Name, Choice] : Choices.Kernels)
      if (M.getFunction(Name))
        recordRewriteChoice(M, Name, Choice.On, Choice.Off);
    return PreservedAnalyses::all();
  }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) const {
    OS << Choices.str();
  }
  static bool isRequired() { return true; }

  Plan Choices;
};

struct StepAdder {
  void operator()(const LLVMStep &S) {
    // Each pass is parsed at the module level, whatever its kind.
    if (Error E = PB.parsePassPipeline(Passes, "module(" + S.Text + ")"))
      Failure = toString(std::move(E));
  }
  void operator()(WarpStep) {
    Passes.addPass(LegalizeWarpPass(TM, For == Output::PTX));
  }
  void operator()(DedupStep S) {
    if (TM && TM->getTargetTriple().isNVPTX())
      S.Options.Architecture = TM->getTargetCPU();
    if (For == Output::IR || S.Options.Mode != DedupMode::Merge)
      Passes.addPass(DedupKernelsPass(S.Options));
  }
  void operator()(RewriteStep S) {
    RewriteRunner Runner{RewriteSet().set(), S.Chosen, TM, For == Output::PTX};
    if (S.Repairs)
      Passes.addPass(RewritePass<true>(Runner));
    else
      Passes.addPass(RewritePass<false>(Runner));
  }
  void operator()(ShortPtrOptions S) { Passes.addPass(ShortPtrPass(S)); }
  void operator()(LowerUnreachableOptions S) {
    Passes.addPass(
        createModuleToFunctionPassAdaptor(LowerUnreachablePass(S, TM)));
  }

  ModulePassManager &Passes;
  PassBuilder &PB;
  const TargetMachine *TM;
  Output For;
  std::string Failure;
};

} // namespace

Error addSteps(ModulePassManager &Passes, PassBuilder &PB, const Plan &P,
               Output For) {
  if (!P.Kernels.empty())
    Passes.addPass(RecordChoicesPass(P));
  StepAdder Add{Passes, PB, targetMachineOf(PB), For, {}};
  for (const Step &S : P.Steps)
    if (std::visit(Add, S); !Add.Failure.empty())
      return createStringError(Add.Failure);
  return Error::success();
}

void registerExtensionPoints(PassBuilder &PB, std::function<Plan()> Current) {
  const TargetMachine *TM = targetMachineOf(PB);
  if (!TM || !TM->getTargetTriple().isNVPTX())
    return;
  PB.registerPipelineStartEPCallback([=](ModulePassManager &Passes,
                                         OptimizationLevel) {
    Plan P = Current();
    if (!P.find<RewriteStep>())
      return;
    RewriteSet Early = rewritesWhere(
        [](const Rewrite &R) { return R.At == Place::PipelineStart; });
    Passes.addPass(TakeNotesPass());
    Passes.addPass(
        RewritePass<true>({Early, P.rewrites(), TM, /*GeneratesCode=*/false}));
  });
  PB.registerOptimizerLastEPCallback(
      [Current = std::move(Current)](ModulePassManager &Passes,
                                     OptimizationLevel, ThinOrFullLTOPhase) {
        if (Current().find<RewriteStep>())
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
        return P && !errorToBool(addSteps(Passes, PB, *P, Output::IR));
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

Error runSteps(const Plan &P, Module &M, TargetMachine &TM) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Instrumentations(M.getContext(),
                                            /*DebugLogging=*/false);
  Instrumentations.registerCallbacks(Callbacks, &MAM);

  PassBuilder PB(&TM, PipelineTuningOptions(), std::nullopt, &Callbacks);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  registerPasses(PB);
  registerExtensionPoints(PB, [&] { return P; });

  ModulePassManager Passes;
  if (Error E = addSteps(Passes, PB, P, Output::PTX))
    return E;
  Passes.run(M, MAM);
  return Error::success();
}

} // namespace nvptx_passes
