// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A compiler can be chosen only for a whole file. Files that instantiate one
// kernel go together, since a launch may use the copy of either. Such a group
// stays with clang if its tuned kernels together take no longer than nvcc's.

#include "Measure/Search/AgainstNvcc.h"

#include "Measure/Report/KernelName.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace nvptx_passes {

std::set<std::string> sourcesOf(const Trial &Built) {
  std::set<std::string> Sources;
  for (const KernelFacts &Facts : Built.Facts)
    if (!Facts.Source.empty())
      Sources.insert(Facts.Source);
  return Sources;
}

// Kernels whose names differ between the compilers are compared all together.
static std::vector<double> speedUpsOf(const Comparison &WithNvcc,
                                      ArrayRef<WorkloadKernel> Kernels) {
  auto Total = [](ArrayRef<KernelTimes> All) {
    double Sum = 0;
    for (const KernelTimes &Times : All)
      Sum += Times.Total;
    return Sum;
  };
  double Ours = Total(WithNvcc.OnlyBase), Theirs = Total(WithNvcc.OnlyOther),
         Unmatched = Ours > 0 && Theirs > 0 ? Ours / Theirs : 1;
  StringMap<double> ByName;
  for (const KernelRatio &Ratio : WithNvcc.Kernels)
    ByName[Ratio.Base.First->Name] = Ratio.speedUp();
  std::vector<double> All;
  for (const WorkloadKernel &Kernel : Kernels)
    All.push_back(ByName.try_emplace(Kernel.Name, Unmatched).first->second);
  return All;
}

NvccChoices chooseFilesForNvcc(const Leaderboard &Board,
                               std::vector<KernelResult> &Results) {
  const Trial *Default = Board.last(Purpose::Baseline),
              *Nvcc = Board.last(Purpose::Nvcc);
  if (!Default || !Nvcc || Nvcc->Reached != Stage::Done)
    return {};
  ArrayRef<WorkloadKernel> Kernels = Board.Kernels;
  std::vector<double> OfNvcc =
      speedUpsOf(compareBuilds(Default->Times, Nvcc->Times), Kernels);

  StringMap<unsigned> IndexOf;
  for (auto [Index, Kernel] : enumerate(Kernels))
    IndexOf[Kernel.Name] = Index;
  IntEqClasses Groups(Kernels.size());
  std::map<std::string, unsigned> KernelIn;
  std::set<unsigned> Compiled;
  for (const KernelFacts &Facts : Default->Facts)
    if (auto Ran = IndexOf.find(kernelName(Facts.Entry));
        Ran != IndexOf.end() && !Facts.Source.empty()) {
      Compiled.insert(Ran->second);
      Groups.join(KernelIn.try_emplace(Facts.Source, Ran->second).first->second,
                  Ran->second);
    }
  Groups.compress();

  std::vector<double> SavedByNvcc(Groups.getNumClasses());
  for (unsigned Index : Compiled)
    SavedByNvcc[Groups[Index]] +=
        Kernels[Index].Share * (1 / Results[Index].SpeedUp - 1 / OfNvcc[Index]);
  for (unsigned Index : Compiled) {
    KernelResult &R = Results[Index];
    if (SavedByNvcc[Groups[Index]] > 0) {
      R = {};
      R.IsFromNvcc = true;
      R.SpeedUp = OfNvcc[Index];
    }
    R.OverNvcc = R.SpeedUp / OfNvcc[Index];
  }
  NvccChoices Choices;
  for (const auto &[Source, Index] : KernelIn)
    Choices[Source] = Results[Index].IsFromNvcc;
  return Choices;
}

} // namespace nvptx_passes
