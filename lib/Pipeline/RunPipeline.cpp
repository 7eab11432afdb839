#include "Pipeline/RunPipeline.h"

#include "nvptx-passes/ShortPtr.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace nvptx_passes {

static Expected<CodeGenRequest> parse(StringRef Text, PassBuilder &PB,
                                      ModulePassManager &Passes) {
  CodeGenRequest Request;
  std::string Cause;
  registerPassTable(PB, &Request,
                    [&](Error E) { Cause = toString(std::move(E)); });
  // Each pass is parsed at the module level, whatever kind the first one is.
  if (Error E = Text.empty() ? Error::success()
                             : PB.parsePassPipeline(
                                   Passes, ("module(" + Text + ")").str())) {
    std::string Fallback = toString(std::move(E));
    return createStringError(Cause.empty() ? Fallback : Cause);
  }
  return Request;
}

Expected<CodeGenRequest> parsePipeline(StringRef Text) {
  PassBuilder PB;
  ModulePassManager Passes;
  return parse(Text, PB, Passes);
}

Expected<CodeGenRequest> runPipeline(StringRef Text, Module &M,
                                     TargetMachine &TM) {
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

  ModulePassManager Passes;
  Expected<CodeGenRequest> Request = parse(Text, PB, Passes);
  if (!Request || Text.empty())
    return Request;
  Passes.run(M, MAM);
  // opt narrowed the module, and llc has put its own layout back since.
  if (ShortPtrPass::ranOn(M) && TM.isCompatibleDataLayout(M.getDataLayout()))
    ShortPtrPass().run(M, MAM);
  return Request;
}

} // namespace nvptx_passes
