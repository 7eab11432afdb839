// The entry point for opt, llc and clang.

#include "CodeGen/Hook.h"
#include "Pipeline/RunPipeline.h"
#include "Support/Compat.h"
#include "Target/PrivateAccess.h"
#include "nvptx-passes/LegalizeWarp.h"
#include "nvptx-passes/LowerUnreachable.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace nvptx_passes;

static cl::opt<std::string>
    Pipeline("ptx-passes", cl::init("ptx-default"), cl::value_desc("pipeline"),
             cl::desc("The passes that nvptx-passes runs before code "
                      "generation; empty for none"));

[[noreturn]] static void exitWith(Error E) {
  WithColor::error() << toString(std::move(E)) << '\n';
  std::exit(1);
}

// opt and llc exit on an error without removing the output that they have
// begun.
static void removeOutputsOnFailure() {
#ifdef __GLIBC__
  static const int Registered = on_exit(
      [](int Status, void *) {
        if (Status != 0)
          sys::RunInterruptHandlers();
      },
      nullptr);
  (void)Registered;
#endif
}

// IR that leaves clang (-emit-llvm, LTO) meets no hook, and legacy warp code in
// it would crash a later back end. Without the hook, all else runs here too.
static void addAfterOptimization(ModulePassManager &Passes,
                                 const TargetMachine *TM) {
  if (!TM || !TM->getTargetTriple().isNVPTX())
    return;
  Expected<CodeGenRequest> Request = parsePipeline(Pipeline);
  if (!Request)
    exitWith(
        createStringError("-ptx-passes: " + toString(Request.takeError())));
  if (Request->LegalizeWarp)
    Passes.addPass(LegalizeWarpPass(TM));
  if (compat::HasPreCodeGenHook)
    return;
  if (Request->Unreachable)
    Passes.addPass(createModuleToFunctionPassAdaptor(
        LowerUnreachablePass(*Request->Unreachable, TM)));
  if (Request->ShareTwins || Request->NarrowPointers)
    WithColor::warning()
        << "nvptx-passes: short pointers and deduplication need clang 22 or "
           "compileToPTX; with LLVM "
        << LLVM_VERSION_MAJOR
        << " choose -ptx-passes=ptx-legalize-warp,ptx-lower-unreachable\n";
}

static void registerCallbacks(PassBuilder &PB) {
  registerPasses(PB, exitWith);
  PB.registerOptimizerLastEPCallback(
      [TM = targetMachineOf(PB)](ModulePassManager &Passes, OptimizationLevel,
                                 ThinOrFullLTOPhase) {
        addAfterOptimization(Passes, TM);
      });
}

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  removeOutputsOnFailure();
  PassPluginLibraryInfo Info{LLVM_PLUGIN_API_VERSION, "NVPTXPasses",
                             NVPTX_PASSES_VERSION, registerCallbacks};
  compat::setPreCodeGenHook(Info, [](Module &M, TargetMachine &TM,
                                     CodeGenFileType FileType,
                                     raw_pwrite_stream &OS) {
    return runBeforeCodeGen(Pipeline, M, TM, FileType, OS);
  });
  return Info;
}
