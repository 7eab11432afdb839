// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From LLVM 22 on, clang and llc call the plugin just before code generation.
// Older ones reach the same driver from the end of their optimiser.

#include "Compiler/Entry/Hosts/Hook.h"

#include "Compiler/Driver/Optimize.h"
#include "Compiler/Entry/Hosts/CallbackPass.h"
#include "Compiler/Entry/Hosts/ClangDriver.h"
#include "Compiler/Entry/Hosts/Deferral.h"
#include "Compiler/Entry/Hosts/HostFatbin.h"
#include "Compiler/Entry/Hosts/InPlace.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/MachineLayout.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/IR/PrivateAccess.h"
#include "Compiler/IR/TextRecords.h"
#include "Compiler/NvccABI/NvccABI.h"
#include "nvptx-passes/LegalizeWarp.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace nvptx_passes {

// All that this process shows of its part in a build.
static Job jobOfHost(Plan P, TargetMachine &TM) {
  if (P.Libdevice.empty())
    P.Libdevice = jobOfClang().Libdevice;
  return {std::move(P),
          &TM,
          assemblerOfClang(TM.getTargetCPU()),
          "",
          jobOfClang().Object,
          warnOfCommand};
}

// clang has one module, and no way to carry a value from its optimiser to the
// hook.
static std::optional<Job> JobOfOptimizer;

static EarlyTuning earlyTuningOfHost() {
  const ClangJob &Clang = jobOfClang();
  if (!compat::HasPreCodeGenHook || !Clang.WritesPTX || !Clang.HasPlainPipeline)
    return EarlyTuning::Off;
  return Clang.IsWholeProgram ? EarlyTuning::ForWholeProgram : EarlyTuning::On;
}

static void finishWithoutHook(Module &M, const Job &J) {
  if (jobOfClang().WritesPTX)
    return generateInPlace(M, J);
  if (Error E = runWithoutCheck(M, J, Output::IR, "no PTX is generated here"))
    M.getContext().emitError("-ptx-passes: " + toString(std::move(E)));
}

// For IR that leaves clang, and so meets no hook.
static void handOver(Module &M, StringRef Pipeline, StringRef ReportFolder) {
  if (!jobOfClang().IsForLTO)
    return warnOfCommand(
        "most passes run when code is generated, and clang stops at IR; "
        "give the plugin to llc too, or choose -ptx-passes=ptx-legalize-warp");
  if (!jobOfClang().LinksWithPlugin)
    warnOfCommand("with LTO the passes run in the device linker; use "
                  "--config=nvptx-passes.cfg to compile and link, or see "
                  "\"LTO\" in usage.md");
  // The link wants one text, and files may differ in their reports.
  std::string Text = Regex(",?ptx-report<[^>]*>").sub("", Pipeline);
  addTextRecord(
      M, marker::Pipeline,
      {StringRef(Text).ltrim(','), M.getSourceFileName(), ReportFolder});
}

void registerWithOptimizer(PassBuilder &PB, StringRef Pipeline,
                           const Plan &Given) {
  TargetMachine *TM = targetMachineOf(PB);
  auto Current = std::make_shared<Plan>(Given);
  if (const ClangJob &Clang = jobOfClang();
      compat::HasPreCodeGenHook && Clang.IsForFullLTO &&
      Clang.LinksWithPlugin && Clang.HasPlainPipeline)
    registerDeferringExtensionPoints(PB, Current);
  else
    registerExtensionPoints(PB, Current, earlyTuningOfHost());
  PB.registerPipelineStartEPCallback(
      [=, &PB](ModulePassManager &Passes, OptimizationLevel Level) {
        Optimizer How{Level, tuningOptionsOf(PB), earlyTuningOfHost()};
        if (!How.tunesEarly(Given))
          return;
        ModulePassManager Others = std::exchange(Passes, ModulePassManager());
        Passes.addPass(CallbackPass([=](Module &M) {
          *Current = beginOptimizing(
              M, JobOfOptimizer.emplace(jobOfHost(Given, *TM)), How);
        }));
        Passes.addPass(std::move(Others));
      });
  PB.registerOptimizerLastEPCallback([=, Text = Pipeline.str()](
                                         ModulePassManager &Passes, auto...) {
    const ClangJob &Clang = jobOfClang();
    bool IsWarpOnly = all_of(Given.Steps, [](const Step &S) {
      return std::holds_alternative<WarpStep>(S);
    });
    if (!compat::HasPreCodeGenHook && !Clang.IsForLTO && !IsWarpOnly)
      Passes.addPass(CallbackPass(
          [=](Module &M) { finishWithoutHook(M, jobOfHost(Given, *TM)); }));
    // Legacy warp code in IR that leaves here would crash a later back end.
    else if (Given.find<WarpStep>())
      Passes.addPass(LegalizeWarpPass(TM));
    if (Clang.IsForLTO ? !Given.Steps.empty() : Clang.StopsAtIR && !IsWarpOnly)
      Passes.addPass(CallbackPass(
          [=](Module &M) { handOver(M, Text, Given.ReportFolder); }));
  });
}

void registerAfterFrontEnd(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback([](ModulePassManager &Passes, auto) {
    ModulePassManager Others = std::exchange(Passes, ModulePassManager());
    Passes.addPass(CallbackPass([](Module &M) {
      readFrontEndMarks(M);
      if (const std::optional<PluginJob> &Told = PluginJob::ofThisProcess())
        followNvccABI(M, *Told);
    }));
    Passes.addPass(std::move(Others));
  });
}

static Expected<bool> run(StringRef Pipeline, Module &M, TargetMachine &TM,
                          CodeGenFileType FileType, raw_pwrite_stream &OS) {
  Expected<Plan> P = Plan::parse(Pipeline, Output::PTX);
  if (!P)
    return P.takeError();
  if (!isDeviceModule(M)) {
    if (P->sharesTwins())
      foldEmbeddedFatbins(M, P->sharesInAnyLayout()
                                 ? LayoutPolicy::Any
                                 : LayoutPolicy::VerifiedOnly);
    return hasErrors(M);
  }
  if (const std::string &Failure = jobOfClang().Failure; !Failure.empty())
    return createStringError(Failure);
  std::optional<Job> Begun = std::exchange(JobOfOptimizer, std::nullopt);
  Job J = Begun ? std::move(*Begun) : jobOfHost(std::move(*P), TM);
  if (FileType != CodeGenFileType::AssemblyFile) {
    if (Error E = runSteps(J.Passes, M, TM, Output::PTX))
      return E;
    M.setDataLayout(stockLayoutOf(TM));
    return hasErrors(M);
  }
  if (auto Level = J.Unoptimized ? std::nullopt : takeOptimizerStep(J.Passes)) {
    readFrontEndMarks(M);
    optimizeModule(M, J, *Level);
  }
  Expected<std::string> PTX = compileModule(M, J);
  if (!PTX)
    return PTX.takeError();
  OS << *PTX;
  return true;
}

bool runBeforeCodeGen(StringRef Pipeline, Module &M, TargetMachine &TM,
                      CodeGenFileType FileType, raw_pwrite_stream &OS) {
  if (Pipeline.empty() || isGeneratedAlready(M))
    return false;
  Expected<bool> Done = run(Pipeline, M, TM, FileType, OS);
  if (Done)
    return *Done;
  M.getContext().emitError("-ptx-passes: " + toString(Done.takeError()));
  return true;
}

} // namespace nvptx_passes
