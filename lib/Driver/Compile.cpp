// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The library's one call: checks the target, and turns diagnostics into values.

#include "nvptx-passes/Compile.h"

#include "Arch/PTXTarget.h"
#include "Driver/Generate.h"
#include "IR/Compat.h"
#include "IR/DeviceModule.h"
#include "nvptx-passes/ShortPtr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;

namespace nvptx_passes {
namespace {

/// Collects errors and warnings while it lives; remarks still go to the host.
class DiagnosticCapture {
public:
  explicit DiagnosticCapture(LLVMContext &Ctx)
      : Ctx(Ctx), Host(Ctx.getDiagnosticHandler()) {
    Ctx.setDiagnosticHandler(std::make_unique<Handler>(*this));
  }
  ~DiagnosticCapture() { Ctx.setDiagnosticHandler(std::move(Host)); }

  Error takeErrors() {
    return Errors.empty() ? Error::success()
                          : createStringError(join(Errors, "\n"));
  }

  std::vector<std::string> Errors, Warnings;

private:
  struct Handler : DiagnosticHandler {
    explicit Handler(DiagnosticCapture &Capture) : Capture(Capture) {}

    bool handleDiagnostics(const DiagnosticInfo &Info) override {
      if (Info.getSeverity() != DS_Error && Info.getSeverity() != DS_Warning)
        return Capture.Host->handleDiagnostics(Info);
      std::string Text;
      raw_string_ostream OS(Text);
      DiagnosticPrinterRawOStream Printer(OS);
      Info.print(Printer);
      (Info.getSeverity() == DS_Error ? Capture.Errors : Capture.Warnings)
          .emplace_back(StringRef(Text).rtrim());
      return true;
    }
    bool isPassedOptRemarkEnabled(StringRef Pass) const override {
      return Capture.Host->isPassedOptRemarkEnabled(Pass);
    }
    bool isMissedOptRemarkEnabled(StringRef Pass) const override {
      return Capture.Host->isMissedOptRemarkEnabled(Pass);
    }

    DiagnosticCapture &Capture;
  };

  LLVMContext &Ctx;
  std::unique_ptr<DiagnosticHandler> Host;
};

} // namespace

// LLVM only warns of an unknown name, and aborts on a PTX too old for the SM.
static Error checkTarget(const MCSubtargetInfo &Known,
                         const CompileOptions &Options) {
  if (!Known.isCPUStringValid(Options.CPU))
    return createStringError("unknown GPU '" + Options.CPU + "'");
  for (StringRef Feature : split(Options.Features, ','))
    if (!Feature.empty() &&
        none_of(Known.getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &Entry) {
                  return Feature.drop_front() == Entry.Key &&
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

  if (compat::tripleOf(M).getArch() != Triple::nvptx64)
    return createStringError("the module's target is '" +
                             compat::tripleOf(M).str() + "', not nvptx64");
  if (Options.OptLevel > 3)
    return createStringError("the optimisation level must be 0 to 3");
  std::string Problem;
  const Target *NVPTX =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (!NVPTX)
    return createStringError(Problem);
  if (Error E = checkTarget(*compat::genericSubtarget(*NVPTX, M), Options))
    return E;
  return std::unique_ptr<TargetMachine>(NVPTX->createTargetMachine(
      M.getTargetTriple(), Options.CPU, Options.Features, TargetOptions(),
      std::nullopt, std::nullopt,
      static_cast<CodeGenOptLevel>(Options.OptLevel)));
}

Expected<CompileResult> compileToPTX(Module &M, const CompileOptions &Options) {
  auto TM = createMachine(M, Options);
  if (!TM)
    return TM.takeError();
  // Another width would change the meaning of offsets that the host has
  // computed.
  if (!M.getDataLayoutStr().empty() && !ShortPtrPass::ranOn(M) &&
      M.getDataLayout().getPointerSizeInBits(SharedSpace) != 64)
    return createStringError("the module has short pointers in memory; give it "
                             "the standard nvptx64 layout");
  M.setDataLayout((*TM)->createDataLayout());
  std::string Problem;
  if (raw_string_ostream OS(Problem); verifyModule(M, &OS))
    return createStringError("the module is invalid: " +
                             StringRef(Problem).rtrim());

  DiagnosticCapture Diagnostics(M.getContext());
  Expected<Plan> P = Plan::parse(Options.Passes, Output::PTX);
  if (!P)
    return P.takeError();
  Expected<std::string> PTX = generatePTX(*P, M, **TM);
  if (!PTX)
    return PTX.takeError();
  if (Error E = Diagnostics.takeErrors())
    return E;
  return CompileResult{std::move(*PTX), FoldMap::fromModule(M),
                       std::move(Diagnostics.Warnings)};
}

} // namespace nvptx_passes
