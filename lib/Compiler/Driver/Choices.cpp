// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptx-kernel goes before a tuning file, and bisection can undo both.

#include "Compiler/Driver/Choices.h"

#include "Compiler/Driver/Bisect.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Pipeline/KernelNames.h"

using namespace llvm;

namespace nvptx_passes {

Plan withSymbols(const Job &J, Module &M, bool Warn) {
  auto Tell = [&](const Twine &Text) {
    if (Warn)
      J.Warn ? J.Warn(Text) : reportModuleWarning(M.getContext(), Text);
  };
  if (J.Passes.Steps.empty() && !J.Passes.Kernels.empty())
    Tell("ptx-kernel alone runs no pass; add ',ptx-default' after it");
  return withKernelSymbols(J.Passes, M, Tell);
}

Expected<Plan> choosePlan(const Job &J, Module &M,
                          std::optional<ModuleFacts> &Facts, bool Warn) {
  const std::optional<Job::Start> &Start = J.Unoptimized;
  bool IsFirst = !Facts;
  if (IsFirst)
    Facts.emplace();
  if (IsFirst && !tuningFileOf(J.Passes).empty())
    Facts->Hashes = hashKernels(M, Start ? &Start->Module : nullptr, *J.TM);
  Expected<Plan> P = withTuning(withSymbols(J, M, Warn), M,
                                J.TM->getTargetCPU(), Facts->Hashes, Warn);
  if (!P)
    return P;
  if (IsFirst && needsBisectSteps(*P))
    Facts->Steps = Start
                       ? stepsThatChange(*P, Start->Module, &Start->How, *J.TM)
                       : stepsThatChange(*P, Snapshot(M), nullptr, *J.TM);
  return withBisection(std::move(*P), M, Facts->Steps, Warn);
}

} // namespace nvptx_passes
