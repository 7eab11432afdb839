// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A figure is shown as "stock -> ours", or once if they are equal.

#include "Table.h"

#include "Measure/Report/KernelName.h"
#include "Support/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr const char *Row = "{0,10} {1,12} {2,12} {3,14} {4,13}  {5}\n";
static constexpr size_t LongestName = 100;

static std::string change(const KernelCode &Kernel,
                          uint32_t CodeFigures::*Figure) {
  std::string Ours = utostr(Kernel.Ours.*Figure);
  return Kernel.Stock.*Figure == Kernel.Ours.*Figure
             ? Ours
             : utostr(Kernel.Stock.*Figure) + " -> " + Ours;
}

static void printKernel(raw_ostream &OS, const KernelCode &Kernel) {
  OS << formatv(Row, change(Kernel, &CodeFigures::Registers),
                change(Kernel, &CodeFigures::StackBytes),
                change(Kernel, &CodeFigures::SpillBytes),
                change(Kernel, &CodeFigures::Instructions),
                change(Kernel, &CodeFigures::LargestBlock),
                printable(shortened(Kernel.Name, LongestName)));
  if (const std::optional<KernelTiming> &Timing = Kernel.Timing) {
    OS << formatv("    time: {0:F3} ms in {1} launches",
                  double(Timing->TotalNanoseconds) / 1e6, Timing->Launches);
    if (Timing->SpeedUp)
      OS << formatv(", a speed-up of {0:F2}", *Timing->SpeedUp);
    OS << '\n';
  }
  if (!Kernel.Rewrites.empty())
    OS << "    rewrites: " << printable(join(Kernel.Rewrites, ", ")) << '\n';
  if (!Kernel.Repairs.empty())
    OS << "    repairs: " << printable(join(Kernel.Repairs, ", ")) << '\n';
  for (const Advice &Given : Kernel.Advised) {
    std::string Place = formatv(
        "{0}:{1}: ", sys::path::filename(Given.Place.File), Given.Place.Line);
    OS << "    " << printable((Given.Place.Line ? Place : "") + Given.Text)
       << '\n';
  }
}

std::string tableOf(const CodeReport &Report) {
  auto TimeOf = [](const KernelCode *Kernel) {
    return Kernel->Timing ? Kernel->Timing->TotalNanoseconds : 0;
  };
  std::string Text;
  raw_string_ostream OS(Text);
  for (const CompiledUnit &Unit : Report.Units) {
    if (!Unit.LeftToNvcc.empty())
      OS << printable(Unit.Source + " is compiled by nvcc: " + Unit.LeftToNvcc)
         << "\n\n";
    if (Unit.Kernels.empty())
      continue;
    OS << printable(Unit.Source + ", " + Unit.Architecture) << '\n'
       << formatv(Row, "registers", "stack", "spills", "instructions",
                  "largest block", "kernel");
    SmallVector<const KernelCode *> Kernels(make_pointer_range(Unit.Kernels));
    stable_sort(Kernels,
                [&](auto *A, auto *B) { return TimeOf(A) > TimeOf(B); });
    for (const KernelCode *Kernel : Kernels)
      printKernel(OS, *Kernel);
    OS << '\n';
  }
  return Text.empty() ? "The build has no kernels.\n"
                      : Text + "The figure before an arrow is that of stock "
                               "clang, and not of nvcc.\n";
}

} // namespace nvptx_passes
