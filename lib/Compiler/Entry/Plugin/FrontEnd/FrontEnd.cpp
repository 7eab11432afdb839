// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives a CUDA file the macros of dialect/Attributes.h, and watches its tokens
// for attributes that those have missed and for nvcc's assembly.

#include "FrontEnd.h"

#include "ClassMarkers.h"
#include "LaunchMarkers.h"
#include "NvccDeclarations.h"
#include "NvccOnly.h"
#include "RegisterNames.h"
#include "SharedAlignment.h"
#include "UnevaluatedCalls.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace nvptx_passes {

static constexpr llvm::StringLiteral AttributeMacros =
    "# 1 \"<nvptx-passes>\" 1 3\n"
#include "Attributes.inc"
    "# 1 \"<built-in>\" 2\n";

static std::string (*PipelineText)();

// After CUDA's own, and before any header that the user's command includes.
static void defineAttributeMacros(Preprocessor &PP) {
  constexpr llvm::StringLiteral Wrapper = "__clang_cuda_runtime_wrapper.h\"\n";
  std::string Text = PP.getPredefines();
  std::string Macros = AttributeMacros.str();
  if (const std::optional<PluginJob> &Told = PluginJob::ofThisProcess())
    Macros += Told->LateMacros;
  if (size_t At = Text.find(Wrapper); At != std::string::npos)
    PP.setPredefines(Text.insert(At + Wrapper.size(), Macros));
}

namespace {

/// The macros come too late for a file that was preprocessed in a step of its
/// own, and do not see an attribute that is spelled out.
class DroppedAttributes {
public:
  explicit DroppedAttributes(Preprocessor &PP) : PP(&PP) {}

  void see(const Token &T) {
    if (T.is(tok::kw___attribute))
      Depth = 0;
    else if (Depth && T.is(tok::l_paren))
      ++*Depth;
    else if (Depth && T.is(tok::r_paren) && --*Depth <= 0)
      Depth.reset();
    else if (Depth == 2 && T.is(tok::identifier))
      check(T);
  }

private:
  void check(const Token &Name) const {
    StringRef Text = Name.getIdentifierInfo()->getName();
    if (!llvm::is_contained(
            {"cluster_dims", "maxnreg", "block_size", "managed"}, Text))
      return;
    PP->Diag(Name, PP->getDiagnostics().getCustomDiagID(
                       DiagnosticsEngine::Error,
                       "clang would drop this attribute; write CUDA's __%0__, "
                       "and preprocess with --config=nvptx-passes.cfg"))
        << Text;
  }

  Preprocessor *PP;
  /// Of the parentheses in an __attribute__((...)).
  std::optional<int> Depth;
};

// As for -Rpass: the IR gets source lines, and the PTX none.
void trackLinesForReport(CodeGenOptions &Options) {
  if (StringRef(PipelineText()).contains("ptx-report") &&
      Options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
    Options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
}

class FrontEndAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef) override {
    const LangOptions &Language = Clang.getLangOpts();
    const std::optional<PluginJob> &Told = PluginJob::ofThisProcess();
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (Language.CUDA && !Language.HIP && (Told || !PipelineText().empty())) {
      Preprocessor &PP = Clang.getPreprocessor();
      defineAttributeMacros(PP);
      if (Language.CUDAIsDevice)
        PP.setTokenWatcher(
            [Attributes = DroppedAttributes(PP),
             Registers = RegisterNames(PP)](const Token &T) mutable {
              Attributes.see(T);
              Registers.see(T);
            });
      if (Told) {
        Consumers.push_back(declarationsAsInNvcc(*Told));
        Consumers.push_back(allowUnevaluatedCalls());
        Consumers.push_back(rejectNvccOnly(PP));
      }
      if (Language.CUDAIsDevice) {
        trackLinesForReport(Clang.getCodeGenOpts());
        Consumers.push_back(alignSharedAsInNvcc());
        Consumers.push_back(markLaunchConstants(Clang));
      }
      // Other relocatable code may be linked with stock clang's, and must keep
      // its way to call.
      if (Language.CUDAIsDevice && (Told || !Language.GPURelocatableDeviceCode))
        Consumers.push_back(markClassArguments(Clang));
    }
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

void registerFrontEnd(std::string (*Pipeline)()) {
  // Every reference to clang is weak, and null in opt and llc.
  auto *volatile Needed = &tok::getTokenName;
  if (!Needed)
    return;
  PipelineText = Pipeline;
  static const FrontendPluginRegistry::Add<FrontEndAction> Entry(
      "nvptx-passes", "CUDA's attributes and assembly, as nvcc reads them");
  if (PluginJob::ofThisProcess())
    registerSharedAttribute();
}

} // namespace nvptx_passes
