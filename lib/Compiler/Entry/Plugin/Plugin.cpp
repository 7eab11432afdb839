// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The entry point for opt, llc and clang.

#include "Compiler/Entry/Hosts/ClangDriver.h"
#include "Compiler/Entry/Hosts/Hook.h"
#include "Compiler/Entry/Hosts/LinkTime.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/PrivateAccess.h"
#include "FrontEnd/FrontEnd.h"
#include "Nvcc/PluginJob.h"
#include "nvptx-passes/Registration.h"
#include "nvptx-passes/Version.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace nvptx_passes;

static void helpIfAsked(const std::string &Pipeline) {
  if (Pipeline != "help")
    return;
  outs() << pipelineHelp();
  outs().flush();
  std::_Exit(0);
}

// The first call registers the options.
static std::string pipeline() {
  static cl::opt<std::string> Passes(
      "ptx-passes", cl::init("ptx-default"), cl::value_desc("pipeline"),
      cl::desc("The passes of nvptx-passes; empty for none, and 'help' for a "
               "list"),
      cl::callback([](const std::string &Text) { helpIfAsked(Text); }));
  static cl::opt<std::string> Report(
      "ptx-report", cl::value_desc("folder"),
      cl::desc("Write there what nvptx-passes has made of each kernel"));
  if (Passes.empty() || Report.empty())
    return Passes;
  // Under LTO it is written from the folder of the link.
  SmallString<128> Folder(Report);
  std::ignore = sys::fs::make_absolute(Folder);
  Plan Reporting;
  Reporting.ReportFolder = Folder.str();
  return Passes + "," + Reporting.str();
}

// Every reference to LLVM is weak, and null in a program without it.
[[gnu::constructor]] static void registerWithHost() {
  auto *volatile Needed = &cl::getGeneralCategory;
  if (!Needed) {
    std::fputs("warning: NVPTXPasses.so is a plugin for clang, opt and llc; "
               "other programs load libnvptx-passes.so\n",
               stderr);
    return;
  }
  pipeline();
#ifdef NVPTX_PASSES_HAS_FRONT_END
  registerFrontEnd(pipeline);
#endif
}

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

static void registerCallbacks(PassBuilder &PB) {
  registerPasses(PB, exitWith);
  const TargetMachine *TM = targetMachineOf(PB);
  if (!TM || !TM->getTargetTriple().isNVPTX()) {
    if (PluginJob::ofThisProcess())
      registerAfterFrontEnd(PB);
    return;
  }
  if (isDeviceLinker())
    return registerWithDeviceLinker(PB);
  Expected<Plan> P = Plan::parse(pipeline(), Output::PTX);
  if (!P)
    exitWith(createStringError("-ptx-passes: " + toString(P.takeError())));
  registerWithOptimizer(PB, pipeline(), *P);
  if (PluginJob::ofThisProcess() || !pipeline().empty())
    registerAfterFrontEnd(PB);
}

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  removeOutputsOnFailure();
  PassPluginLibraryInfo Info{LLVM_PLUGIN_API_VERSION, "NVPTXPasses",
                             NVPTX_PASSES_VERSION, registerCallbacks};
  compat::setPreCodeGenHook(Info, [](Module &M, TargetMachine &TM,
                                     CodeGenFileType FileType,
                                     raw_pwrite_stream &OS) {
    return runBeforeCodeGen(pipeline(), M, TM, FileType, OS);
  });
  return Info;
}
