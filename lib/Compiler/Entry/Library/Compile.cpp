// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The library's one call: checks the target, then links, optimises, generates
// and assembles.

#include "nvptx-passes/Compile.h"

#include "Arch/PTXTarget.h"
#include "Binary/Folding/CubinTwins.h"
#include "Compiler/Driver/Optimize.h"
#include "Compiler/Entry/Library/DiagnosticCapture.h"
#include "Compiler/Entry/Library/Externals.h"
#include "Compiler/Entry/Library/FloatModes.h"
#include "Compiler/Entry/Library/ModuleCheck.h"
#include "Compiler/Entry/Library/NvvmMeaning.h"
#include "Compiler/Entry/Library/UsageLog.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/FatalErrors.h"
#include "Compiler/IR/LinkLibdevice.h"
#include "Compiler/IR/MachineLayout.h"
#include "Toolkit/Ptxas.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;

namespace nvptx_passes {

// LLVM only warns of an unknown name, and aborts on a PTX too old for the SM.
static Error checkTarget(const MCSubtargetInfo &Known,
                         const CompileOptions &Options) {
  if (!Known.isCPUStringValid(Options.CPU))
    return createStringError("unknown GPU '" + Options.CPU + "'");
  for (StringRef Feature : split(Options.Features, ','))
    if (!Feature.empty() &&
        none_of(Known.getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &Entry) {
                  return Feature.drop_front() == compat::nameOf(Entry) &&
                         (Feature[0] == '+' || Feature[0] == '-');
                }))
      return createStringError("unknown feature '" + Feature + "'");
  if (!PTXTarget::isPossible(Options.CPU, Options.Features))
    return createStringError("'" + Options.Features +
                             "' is too old a PTX version for " + Options.CPU);
  return Error::success();
}

static Expected<std::unique_ptr<TargetMachine>>
createMachine(const Module &M, const CompileOptions &Options) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });

  if (Options.OptLevel > 3)
    return createStringError("the optimisation level must be 0 to 3");
  std::string Problem;
  const Target *NVPTX =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (!NVPTX)
    return createStringError(Problem);
  if (Error E = checkTarget(*compat::genericSubtarget(*NVPTX, M), Options))
    return E;
  TargetOptions Modes;
  if (Options.Contract)
    Modes.AllowFPOpFusion =
        *Options.Contract ? FPOpFusion::Fast : FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(NVPTX->createTargetMachine(
      M.getTargetTriple(), Options.CPU, Options.Features, Modes, std::nullopt,
      std::nullopt, static_cast<CodeGenOptLevel>(Options.OptLevel)));
}

static Expected<Assembler> assemblerFor(const CompileOptions &Options) {
  if (!Options.Ptxas.empty() && !isUsablePtxas(Options.Ptxas))
    return createStringError("cannot run '" + Options.Ptxas + "'");
  Assembler Result{Options.Ptxas, Options.PtxasFlags, Options.Assemble};
  if (Result.Program.empty() &&
      (Options.Assemble || Options.Libdevice == "auto"))
    Result.Program = findPtxas().value_or("");
  if (Result.Program.empty() && Options.Assemble)
    return createStringError("no ptxas was found; give its path");
  return Result;
}

// Repairs take the same library, should they need one.
static Error useLibdevice(Plan &P, Module &M, StringRef Given,
                          StringRef Ptxas) {
  bool IsAutomatic = Given.empty() || Given == "auto";
  std::string Path = IsAutomatic ? libdeviceBeside(Ptxas) : Given.str();
  if (P.Libdevice.empty())
    P.Libdevice = Path;
  if (Given.empty())
    return Error::success();
  if (Path.empty())
    return createStringError(
        "no libdevice was found beside ptxas; give its path");
  auto Library = readLibdevice(Path, M);
  return Library ? linkLibdevice(M, std::move(*Library)) : Library.takeError();
}

static Error assemble(const Assembler &Ptxas, const Plan &P, StringRef CPU,
                      CompileResult &Result) {
  std::vector<StringRef> Flags{"--gpu-name", CPU};
  append_range(Flags, Ptxas.Flags);
  append_range(Flags, P.Launch.PtxasFlags);
  bool IsVerbose =
      is_contained(Flags, "-v") || is_contained(Flags, "--verbose");
  if (!IsVerbose)
    Flags.emplace_back("-v");
  Expected<Assembled> Done = runPtxas(Ptxas.Program, Flags, Result.PTX);
  if (!Done)
    return Done.takeError();
  if (std::string Shown = IsVerbose ? StringRef(Done->Log).rtrim().str()
                                    : warningsInLog(Done->Log);
      !Shown.empty())
    Result.Warnings.push_back(std::move(Shown));
  Result.Kernels = kernelsInLog(Done->Log);
  Result.Cubin = std::move(Done->Cubin);
  if (P.sharesTwins())
    if (auto Shared = expectedToOptional(foldTwins(
            Result.Cubin, P.sharesInAnyLayout() ? LayoutPolicy::Any
                                                : LayoutPolicy::VerifiedOnly));
        Shared && Shared->Bytes)
      Result.Cubin = std::move(*Shared->Bytes);
  return Error::success();
}

static Expected<CompileResult> compileValid(Module &M, TargetMachine &TM,
                                            const CompileOptions &Options) {
  DiagnosticCapture Diagnostics(M.getContext(), Options.KeepRemarks);
  Expected<Plan> P = Plan::parse(Options.Passes, Output::PTX);
  if (!P)
    return P.takeError();
  Expected<Assembler> Ptxas = assemblerFor(Options);
  if (!Ptxas)
    return Ptxas.takeError();
  std::optional<unsigned> Level =
      Options.Optimize ? Options.OptLevel : takeOptimizerStep(*P);
  if (Level)
    readFrontEndMarks(M);
  if (Options.IsNvvmIR)
    followNvvmMeaning(M);
  if (Error E = useLibdevice(*P, M, Options.Libdevice, Ptxas->Program))
    return joinErrors(std::move(E), Diagnostics.takeErrors());
  if (Error E = applyFloatModes(M, Options))
    return E;
  for (Step &S : P->Steps)
    if (auto *Rewrites = std::get_if<RewriteStep>(&S);
        Rewrites && !Options.PreciseSquareRoots)
      Rewrites->Chosen &= ~rewriteNamed("square-roots");
  Job J{*P, &TM, *Ptxas};
  if (Level)
    optimizeModule(M, J, *Level);
  Expected<std::string> IR =
      Options.KeepIR && !hasErrors(M) ? printAfterSteps(M, J) : std::string();
  if (!IR)
    return IR.takeError();
  Expected<std::string> PTX = compileModule(M, J);
  if (!PTX)
    return PTX.takeError();
  if (Error E = Diagnostics.takeErrors())
    return E;

  CompileResult Result{std::move(*PTX), FoldMap::fromModule(M),
                       std::move(Diagnostics.Warnings)};
  Result.Remarks = std::move(Diagnostics.Remarks);
  Result.IR = std::move(*IR);
  if (std::string Missing = describeUnresolved(Result.PTX); !Missing.empty()) {
    if (Options.MustResolve)
      return createStringError(Missing);
    Result.Warnings.push_back(Missing);
  }
  if (Options.Assemble)
    if (Error E = assemble(*Ptxas, *P, Options.CPU, Result))
      return E;
  return Result;
}

Expected<CompileResult> compileToPTX(Module &M, const CompileOptions &Options) {
  if (Options.CatchFatalErrors)
    catchFatalErrors();
  if (Error E = checkModule(M))
    return E;
  auto TM = createMachine(M, Options);
  if (!TM)
    return TM.takeError();
  M.setDataLayout(stockLayoutOf(**TM));
  std::string Problem;
  if (raw_string_ostream OS(Problem); verifyModule(M, &OS))
    return createStringError("the module is invalid: " +
                             StringRef(Problem).rtrim());
  return compileValid(M, **TM, Options);
}

} // namespace nvptx_passes
