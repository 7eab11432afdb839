#include "CodeGen/Hook.h"

#include "CodeGen/EmitPTX.h"
#include "CodeGen/HostFatbin.h"
#include "Pipeline/RunPipeline.h"
#include "Target/DeviceModule.h"
#include "llvm/CodeGen/TargetPassConfig.h"

using namespace llvm;

namespace nvptx_passes {

static Expected<bool> compileDevice(StringRef Pipeline, Module &M,
                                    TargetMachine &TM, CodeGenFileType FileType,
                                    raw_pwrite_stream &OS) {
  Expected<CodeGenRequest> Request = runPipeline(Pipeline, M, TM);
  if (!Request)
    return Request.takeError();
  if (M.getContext().getDiagHandlerPtr()->HasErrors ||
      FileType != CodeGenFileType::AssemblyFile) {
    M.setDataLayout(TM.createDataLayout());
    return M.getContext().getDiagHandlerPtr()->HasErrors;
  }

  // Under -stop-after and its kin the output is not PTX.
  std::optional<TwinEntries> Twins;
  if (Request->ShareTwins && !TargetPassConfig::hasLimitedCodeGenPipeline())
    Twins.emplace(M);
  if ((!Twins || Twins->empty()) &&
      TM.isCompatibleDataLayout(M.getDataLayout()))
    return false;

  Expected<std::string> PTX = emitPTX(M, TM, Twins ? &*Twins : nullptr);
  if (!PTX)
    return PTX.takeError();
  OS << *PTX;
  return true;
}

static Expected<bool> prepareHost(StringRef Pipeline, Module &M) {
  Expected<CodeGenRequest> Request = parsePipeline(Pipeline);
  if (!Request)
    return Request.takeError();
  if (Request->ShareTwins)
    foldEmbeddedFatbins(M, Request->ShareInAnyLayout
                               ? LayoutPolicy::Any
                               : LayoutPolicy::VerifiedOnly);
  return M.getContext().getDiagHandlerPtr()->HasErrors;
}

bool runBeforeCodeGen(StringRef Pipeline, Module &M, TargetMachine &TM,
                      CodeGenFileType FileType, raw_pwrite_stream &OS) {
  if (Pipeline.empty())
    return false;
  Expected<bool> Done = isDeviceModule(M)
                            ? compileDevice(Pipeline, M, TM, FileType, OS)
                            : prepareHost(Pipeline, M);
  if (Done)
    return *Done;
  M.getContext().emitError("-ptx-passes: " + toString(Done.takeError()));
  return true;
}

} // namespace nvptx_passes
