// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The text of the pipeline travels in the IR of each input.

#include "Compiler/Entry/Hosts/LinkTime.h"

#include "Compiler/Driver/Optimize.h"
#include "Compiler/Entry/Hosts/CallbackPass.h"
#include "Compiler/Entry/Hosts/ClangDriver.h"
#include "Compiler/Entry/Hosts/Deferral.h"
#include "Compiler/Entry/Hosts/InPlace.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/IR/PrivateAccess.h"
#include "Compiler/IR/TextRecords.h"
#include "Compiler/Rewrite/Runner.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace nvptx_passes {

static SetVector<StringRef> pipelinesOf(const Module &M) {
  SetVector<StringRef> Texts;
  for (auto [Text] : textRecords<1>(M, marker::Pipeline))
    Texts.insert(Text);
  return Texts;
}

namespace {
/// The link has brought functions together whose files were repaired apart.
struct RepairAgainPass : PassInfoMixin<RepairAgainPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    RewriteSet Chosen;
    for (StringRef Pipeline : pipelinesOf(M))
      if (auto P = expectedToOptional(Plan::parse(Pipeline, Output::PTX)))
        Chosen |= P->rewrites();
    return RewriteRunner{
        rewriteNamed("dynamic-shared") | rewriteNamed("cluster-shared"), Chosen,
        nullptr, /*GeneratesCode=*/false, Place::PipelineStart}
        .run(M, MAM);
  }
  static bool isRequired() { return true; }
};

} // namespace

// An empty plan, after a warning, where no pass can run.
static Expected<Plan> planOfLink(Module &M) {
  SetVector<StringRef> Pipelines = pipelinesOf(M);
  // A link of finished objects may still take a runtime library as IR.
  if (Pipelines.empty() && kernelsOf(M).empty())
    return Plan();
  if (!deviceLinkerGeneratesCode())
    warnOfCommand("no pass runs in this device link, which stops at IR; "
                  "link without -fopenmp-target-jit");
  else if (Pipelines.size() != 1)
    warnOfCommand("no pass runs in this device link; compile " +
                  Twine(Pipelines.empty()
                            ? "its inputs with the plugin"
                            : "all its inputs with the same -ptx-passes"));
  else
    return Plan::parse(Pipelines[0], Output::PTX);
  return Plan();
}

// Level is given if LLVM's optimiser has yet to run.
static void generateLinked(Module &M, TargetMachine &TM,
                           std::optional<unsigned> Level) {
  if (!isDeviceModule(M) || !anyDefinition(M) || isGeneratedAlready(M))
    return;
  Expected<Plan> P = planOfLink(M);
  if (!P)
    return M.getContext().emitError("-ptx-passes: " + toString(P.takeError()));
  std::set<StringRef> Sources;
  for (auto [Text, Source, Folder] : textRecords<3>(M, marker::Pipeline)) {
    Sources.insert(Source);
    if (P->ReportFolder.empty())
      P->ReportFolder = Folder;
  }
  Job J{*P, &TM,          assemblerOfDeviceLinker(), join(Sources, " "),
        "", warnOfCommand};
  if (Level)
    optimizeModule(M, J, *Level);
  if (!P->Steps.empty())
    generateInPlace(M, J);
}

void registerWithDeviceLinker(PassBuilder &PB) {
  TargetMachine *TM = targetMachineOf(PB);
  auto IsDone = std::make_shared<bool>(false);
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(RepairAgainPass());
        Passes.addPass(CallbackPass([=](Module &M) {
          std::optional<unsigned> Level = takeDeferredLevel(M);
          *IsDone = Level && !mustGenerateLast(M);
          if (*IsDone) {
            generateLinked(M, *TM, Level);
          } else if (Level) {
            Job Stock{{}, TM};
            optimizeModule(M, Stock, *Level);
          }
        }));
      });
  auto AddGeneration = [=](ModulePassManager &Passes, auto...) {
    Passes.addPass(CallbackPass([=](Module &M) {
      if (!*IsDone)
        generateLinked(M, *TM, std::nullopt);
    }));
  };
  PB.registerFullLinkTimeOptimizationLastEPCallback(AddGeneration);
  PB.registerOptimizerLastEPCallback(AddGeneration);
}

} // namespace nvptx_passes
