// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The plugin does not see the caps by which a kernel keeps nvcc's largest
// block, so the PTX is measured again.

#include "Nvcc/FinalReport.h"

#include "Measure/Report/CodeFigures.h"
#include "Support/Files.h"

using namespace llvm;

namespace nvptx_passes {

static void takeFinalFigures(KernelCode &Kernel, const CodeFigures &Final,
                             PTXTarget Target) {
  if (Final.Registers < Kernel.Ours.Registers &&
      none_of(
          Kernel.Advised,
          [](const Advice &A) { return A.Kind == Advice::LaunchBounds; }))
    Kernel.Advised.push_back(
        boundsAdvice(Kernel, Kernel.Ours.Registers, Target));
  Kernel.Ours = Final;
}

Expected<CodeReport> finalReport(StringRef Drafts, const NvccSteps &Steps,
                                 const Words &PtxasFlags) {
  CodeReport Report;
  if (Error E = Report.read(Drafts))
    return E;
  for (const DeviceStep &Device : Steps.Devices) {
    auto PTX = readFile(Device.PTX);
    if (!PTX)
      return PTX.takeError();
    Expected<StringMap<CodeFigures>> Final = figuresOf(
        (*PTX)->getBuffer(), {Steps.Ptxas, PtxasFlags, /*FlagsAreKnown=*/true});
    if (!Final)
      return Final.takeError();
    for (CompiledUnit &Unit : Report.Units)
      if (Unit.Architecture == Device.GPU)
        for (KernelCode &Kernel : Unit.Kernels)
          takeFinalFigures(Kernel, Final->lookup(Kernel.Symbol),
                           PTXTarget::named(Device.GPU));
  }
  return Report;
}

} // namespace nvptx_passes
