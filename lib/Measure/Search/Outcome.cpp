// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A search replaces only what it has measured. The entries of other kernels,
// files and architectures stay, so that several workloads and GPUs share a
// file.

#include "Measure/Search/Outcome.h"

#include "Measure/Report/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include <filesystem>

using namespace llvm;

namespace nvptx_passes {

void enterResults(TuningFile &File, const Leaderboard &Board,
                  ArrayRef<KernelResult> Results, const NvccChoices &Files,
                  StringRef Home) {
  std::set<std::pair<std::string, std::string>> Tuned;
  for (const WorkloadKernel &Kernel : Board.Kernels)
    for (const KernelFacts &Facts : Kernel.Facts)
      if (Kernel.IsHot)
        Tuned.emplace(kernelName(Facts.Symbol), Facts.Architecture);
  erase_if(File.Kernels, [&](const TuningEntry &Old) {
    return Tuned.count({kernelName(Old.Symbol), Old.Architecture});
  });
  for (auto [Kernel, R] : zip_equal(Board.Kernels, Results))
    addEntries(File, Kernel, R.Choice, R.SpeedUp);

  const RunRecord &Run = Board.last(Purpose::Record)->Times.Runs[0];
  File.Device = Run.Device;
  auto KeyOf = [](const FileForNvcc &Entry) {
    return std::tie(Entry.Path, Entry.Architecture);
  };
  for (const auto &[Source, IsForNvcc] : Files) {
    FileForNvcc New{
        std::filesystem::path(Source).lexically_proximate(Home.str()),
        "sm_" + utostr(Run.SM)};
    erase_if(File.NvccFiles,
             [&](const FileForNvcc &Old) { return KeyOf(Old) == KeyOf(New); });
    if (IsForNvcc)
      File.NvccFiles.push_back(New);
  }
  sort(File.NvccFiles, [&](auto &A, auto &B) { return KeyOf(A) < KeyOf(B); });
}

} // namespace nvptx_passes
