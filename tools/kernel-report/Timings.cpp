// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels match by name. Of a kernel's architectures, the time goes to the one
// that the driver takes: the newest that the GPU can run.

#include "Timings.h"

#include "Arch/PTXTarget.h"
#include "Measure/Report/Compare.h"
#include "llvm/ADT/StringMap.h"
#include <cmath>

using namespace llvm;

namespace nvptx_passes {

static StringMap<KernelTiming> timingsOf(const TimeReport &Times,
                                         const BuildRecord &Build) {
  StringMap<KernelTiming> ByName;
  for (const KernelTimes &Kernel : kernelTimes(Build))
    ByName[Kernel.First->Name] = {Kernel.Launches, uint64_t(Kernel.Total), {}};
  if (&Build != &Times.Builds.front())
    for (const KernelRatio &Ratio :
         compareBuilds(Times.Builds.front(), Build).Kernels)
      if (std::isfinite(Ratio.speedUp()))
        ByName[Ratio.Other.First->Name].SpeedUp = Ratio.speedUp();
  return ByName;
}

size_t addTimings(CodeReport &Report, const TimeReport &Times,
                  const BuildRecord &Build) {
  StringMap<KernelTiming> Timed = timingsOf(Times, Build);
  unsigned OfGPU = 0;
  for (const RunRecord &Run : Build.Runs)
    OfGPU = std::max(OfGPU, Run.SM);
  StringMap<unsigned> Newest;
  for (const CompiledUnit &Unit : Report.Units)
    if (unsigned SM = PTXTarget::named(Unit.Architecture).SM;
        !OfGPU || SM <= OfGPU)
      for (const KernelCode &Kernel : Unit.Kernels)
        if (Timed.contains(Kernel.Name))
          Newest[Kernel.Name] = std::max(Newest.lookup(Kernel.Name), SM);
  for (CompiledUnit &Unit : Report.Units)
    for (KernelCode &Kernel : Unit.Kernels)
      if (auto SM = Newest.find(Kernel.Name);
          SM != Newest.end() &&
          SM->second == PTXTarget::named(Unit.Architecture).SM)
        Kernel.Timing = Timed.lookup(Kernel.Name);
  return Newest.size();
}

} // namespace nvptx_passes
