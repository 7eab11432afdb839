// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Questions about a plan, and its text.

#include "Compiler/Pipeline/Plan.h"

#include "Compiler/Pipeline/Parameters.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

RewriteSet Plan::impliedRepairs() const {
  bool Tunes =
      any_of(Kernels, [](const auto &Own) { return Own.second.On.any(); });
  for (const Step &S : Steps)
    if (auto *Rewrites = std::get_if<RewriteStep>(&S)) {
      if (Rewrites->Repairs)
        return {};
      Tunes |= Rewrites->Chosen.any();
    }
  return Tunes && find<RewriteStep>() ? repairsThatTuningNeeds() : RewriteSet();
}

RewriteSet Plan::rewrites() const {
  RewriteSet All = impliedRepairs();
  for (const Step &S : Steps)
    if (auto *Rewrites = std::get_if<RewriteStep>(&S))
      All |= Rewrites->Chosen;
  return All;
}

RewriteSet Plan::rewritesOfAnyKernel() const {
  RewriteSet All = rewrites();
  for (const auto &[Name, Choice] : Kernels)
    All |= Choice.On;
  return All;
}

static bool anyDedup(const Plan &P, bool (*Holds)(const DedupStep &)) {
  return any_of(P.Steps, [&](const Step &S) {
    auto *Dedup = std::get_if<DedupStep>(&S);
    return Dedup && Holds(*Dedup);
  });
}

bool Plan::folds() const {
  return anyDedup(*this,
                  [](auto &S) { return S.Options.Mode == DedupMode::Fold; });
}

bool Plan::sharesTwins() const {
  return anyDedup(*this,
                  [](auto &S) { return S.Options.Mode != DedupMode::Report; });
}

bool Plan::sharesInAnyLayout() const {
  return anyDedup(*this, [](auto &S) { return S.AnyLayout; });
}

template <class Pass> static std::string printed(const Pass &P) {
  std::string Text;
  raw_string_ostream OS(Text);
  P.printPipeline(OS, [](StringRef Name) { return Name; });
  return Text;
}

static std::string textOf(const LLVMStep &S) { return S.Text; }
static std::string textOf(WarpStep) { return "ptx-legalize-warp"; }
static std::string textOf(const DedupStep &S) {
  std::string Text = printed(DedupKernelsPass(S.Options));
  return S.AnyLayout ? Text.insert(Text.size() - 1, ";any-layout") : Text;
}
static std::string textOf(const RewriteStep &S) {
  return printRewrites(S.Repairs ? RepairPassName : TunePassName, S.Chosen);
}
static std::string textOf(ShortPtrOptions S) {
  return printed(ShortPtrPass(S));
}
static std::string textOf(LowerUnreachableOptions S) {
  return printed(LowerUnreachablePass(S));
}

std::string KernelChoice::str() const {
  std::string Text;
  auto Add = [&](bool IsGiven, const Twine &Parameter) {
    if (IsGiven)
      Text += (";" + Parameter).str();
  };
  for (StringRef Name : namesOf(On))
    Add(true, Name);
  for (StringRef Name : namesOf(Off))
    Add(true, "no-" + Name);
  Add(Unroll, "unroll=" + Twine(Unroll));
  for (const std::string &Parameter : Guard.parameters())
    Add(true, Parameter);
  Add(Registers, "registers=" + Twine(Registers));
  Add(MaxBlock, "max-block=" + Twine(MaxBlock));
  Add(Spaces && Spaces->Shared, "shared");
  Add(Spaces && Spaces->Local, "local");
  Add(Spaces && Spaces->Const, "const");
  Add(Wide, "no-short-ptr");
  Add(OwnCallees, "own-callees");
  Add(IsOptional, "optional");
  return Text;
}

static std::string textOf(const LaunchOptions &Options) {
  SmallVector<std::string> Parameters;
  if (Options.MaxBlock)
    Parameters.push_back("max-block=" + utostr(Options.MaxBlock));
  if (!Options.Ptxas.empty())
    Parameters.push_back("ptxas=" + escapeValue(Options.Ptxas));
  for (const std::string &Flag : Options.PtxasFlags)
    Parameters.push_back("ptxas-flag=" + escapeValue(Flag));
  return Parameters.empty() ? "" : "ptx-launch<" + join(Parameters, ";") + ">";
}

std::string Plan::str() const {
  SmallVector<std::string> Parts;
  if (std::string Text = textOf(Launch); !Text.empty())
    Parts.push_back(Text);
  if (!Tuning.File.empty())
    Parts.push_back("ptx-tuning<file=" + escapeValue(Tuning.File) +
                    (Tuning.Stamp.empty() ? "" : ";stamp=" + Tuning.Stamp) +
                    ">");
  if (!ReportFolder.empty())
    Parts.push_back("ptx-report<folder=" + escapeValue(ReportFolder) + ">");
  if (BisectLimit)
    Parts.push_back("ptx-bisect<limit=" + utostr(*BisectLimit) + ">");
  for (const auto &[Name, Choice] : Kernels)
    Parts.push_back("ptx-kernel<name=" + escapeValue(Name) + Choice.str() +
                    ">");
  for (const Step &S : Steps) {
    std::string &Text = Parts.emplace_back(
        std::visit([](const auto &Kind) { return textOf(Kind); }, S));
    if (!Libdevice.empty() && StringRef(Text).starts_with(RepairPassName))
      Text.insert(Text.size() - 1, ";libdevice=" + escapeValue(Libdevice));
  }
  return join(Parts, ",");
}

} // namespace nvptx_passes
