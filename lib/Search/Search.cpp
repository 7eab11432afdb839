// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each kernel climbs on its own, in builds that all share. The best of many
// noisy times is too good, so no figure from the climb is trusted: winners are
// timed again, against a default that is timed again.

#include "Search/Search.h"

#include "Profile/Compare.h"
#include "Search/Climb.h"
#include "Search/Moves.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

/// What a launch that fails its guard may lose.
static constexpr double LargestDetour = 1.03;

namespace {
using Ratios = std::map<std::string, KernelRatio>;

class Search {
public:
  Search(ArrayRef<Trial> Trials, const SearchOptions &Options);

  std::vector<Trial> next(bool InBatches);
  std::vector<Verdict> verdicts() const;

private:
  const Trial *last(Purpose For) const;
  std::vector<Trial> explore(bool InBatches);
  std::optional<double> detourOf(const Climb &C) const;
  const Attempt &winnerOf(const Climb &C) const;
  Trial confirmation() const;
  Trial smallerConfirmation(const Trial &Failed) const;
  void confirm(Verdict &V) const;
  const Ratios &speedUps(const Trial *From, const Trial *To) const;
  std::optional<KernelRatio> speedUp(const Trial *From, const Trial *To,
                                     const WorkloadKernel &Kernel) const;

  ArrayRef<Trial> Trials;
  unsigned BuildsLeft;
  std::vector<WorkloadKernel> Kernels;
  std::vector<Climb> Climbs;
  mutable std::map<std::pair<const Trial *, const Trial *>, Ratios> Compared;
};
} // namespace

const Ratios &Search::speedUps(const Trial *From, const Trial *To) const {
  Ratios &All = Compared[{From, To}];
  if (All.empty() && From && To && From->Reached == Stage::Done &&
      To->Reached == Stage::Done)
    for (KernelRatio &Ratio : compareBuilds(From->Times, To->Times).Kernels)
      All.emplace(Ratio.Base.First->Name, std::move(Ratio));
  return All;
}

std::optional<KernelRatio> Search::speedUp(const Trial *From, const Trial *To,
                                           const WorkloadKernel &Kernel) const {
  const Ratios &All = speedUps(From, To);
  auto Found = All.find(Kernel.Name);
  return Found == All.end() ? std::nullopt : std::optional(Found->second);
}

Search::Search(ArrayRef<Trial> Trials, const SearchOptions &Options)
    : Trials(Trials),
      BuildsLeft(Options.Builds -
                 std::min<size_t>(Options.Builds, Trials.size())),
      Kernels(workloadOf(Trials[0], Options.HotKernels)) {
  for (const WorkloadKernel &Kernel : Kernels)
    if (Kernel.IsHot)
      Climbs.emplace_back(Kernel, Trials[0], Options);
  for (const Trial &T : Trials)
    if (T.For == Purpose::Explore)
      for (Climb &C : Climbs)
        C.add(T, speedUp(Trials.data(), &T, C.Kernel));
}

const Trial *Search::last(Purpose For) const {
  auto Found =
      find_if(reverse(Trials), [&](const Trial &T) { return T.For == For; });
  return Found == Trials.rend() ? nullptr : &*Found;
}

static Trial planned(Purpose For) {
  Trial New;
  New.For = For;
  return New;
}

std::vector<Trial> Search::explore(bool InBatches) {
  // For Confirm and Baseline, and perhaps for OtherValues.
  unsigned Reserved =
      2 + any_of(Climbs, [](const Climb &C) { return C.mayBeGuarded(); });
  unsigned Left = BuildsLeft - std::min(BuildsLeft, Reserved);
  // The last two combine what the others have found.
  unsigned Count = !InBatches ? std::min(Left, 1U) : Left > 2 ? Left - 2 : Left;
  std::vector<Trial> Batch;
  for (; Batch.size() != Count; --Left) {
    Trial New = planned(Purpose::Explore);
    for (Climb &C : Climbs)
      if (ChoiceWords Choice = C.next(Left == 1); !Choice.empty())
        New.Choices[C.Kernel.Name] = Choice;
    if (New.Choices.empty())
      break;
    Batch.push_back(New);
  }
  return Batch;
}

// How much longer it takes than the default if its guard fails.
std::optional<double> Search::detourOf(const Climb &C) const {
  std::optional<KernelRatio> Ratio =
      speedUp(Trials.data(), last(Purpose::OtherValues), C.Kernel);
  return Ratio ? std::optional(1 / Ratio->speedUp()) : std::nullopt;
}

const Attempt &Search::winnerOf(const Climb &C) const {
  std::optional<double> Detour = detourOf(C);
  return C.best(/*MayHaveGuard=*/Detour && *Detour <= LargestDetour);
}

Trial Search::confirmation() const {
  Trial New = planned(Purpose::Confirm);
  for (const Climb &C : Climbs)
    if (const ChoiceWords &Choice = winnerOf(C).Choice; !Choice.empty())
      New.Choices[C.Kernel.Name] = Choice;
  return New;
}

// Without the culprits; if none is known, with only the hotter half.
Trial Search::smallerConfirmation(const Trial &Failed) const {
  Trial New = planned(Purpose::Confirm);
  size_t Most = Failed.Choices.size() / (Failed.Culprits.empty() ? 2 : 1);
  for (const Climb &C : Climbs)
    if (ChoiceWords Choice = Failed.choiceOf(C.Kernel.Name);
        !Choice.empty() && New.Choices.size() < Most &&
        !is_contained(Failed.Culprits, C.Kernel.Name))
      New.Choices[C.Kernel.Name] = Choice;
  return New;
}

std::vector<Trial> Search::next(bool InBatches) {
  Purpose Last = Trials.back().For;
  if (Last <= Purpose::Explore) {
    if (std::vector<Trial> Batch = explore(InBatches); !Batch.empty())
      return Batch;
    Trial Detours = planned(Purpose::OtherValues);
    for (const Climb &C : Climbs)
      if (const Attempt &Best = C.best(/*MayHaveGuard=*/true);
          hasGuard(Best.Choice))
        Detours.Choices[C.Kernel.Name] = withFailingGuard(Best.Choice);
    if (!Detours.Choices.empty() && BuildsLeft > 2)
      return {Detours};
  }
  const Trial *Confirmed = last(Purpose::Confirm);
  if (Last == Purpose::Restore ||
      (Confirmed && Confirmed->Reached == Stage::Done))
    return {};
  Trial Winners = Confirmed ? smallerConfirmation(*Confirmed) : confirmation();
  if (!Winners.Choices.empty() && BuildsLeft >= 2)
    return {Winners, planned(Purpose::Baseline)};
  if (Last == Purpose::Record || Last == Purpose::Baseline)
    return {};
  return {planned(Purpose::Restore)};
}

void Search::confirm(Verdict &V) const {
  const Trial *Confirmed = last(Purpose::Confirm);
  ChoiceWords Choice =
      Confirmed ? Confirmed->choiceOf(V.Kernel.Name) : ChoiceWords();
  std::optional<KernelRatio> Ratio =
      speedUp(last(Purpose::Baseline), Confirmed, V.Kernel);
  if (Choice.empty() || !Ratio) {
    V.Note = "its best candidate could not be timed again";
  } else if (Ratio->speedUp() < SmallestGain || Ratio->isNoise()) {
    V.Note = "its best candidate did not win a second time";
  } else {
    V.Choice = Choice;
    V.SpeedUp = Ratio->speedUp();
  }
}

std::vector<Verdict> Search::verdicts() const {
  std::vector<Verdict> All;
  const Climb *C = Climbs.data();
  for (const WorkloadKernel &Kernel : Kernels) {
    Verdict &V = All.emplace_back();
    V.Kernel = Kernel;
    if (!Kernel.IsHot)
      continue;
    if (std::optional<double> Detour = detourOf(*C);
        hasGuard(C->best(/*MayHaveGuard=*/true).Choice) &&
        !hasGuard(winnerOf(*C).Choice))
      V.Note =
          Detour
              ? formatv("a specialised copy would cost other launches {0:P0}",
                        *Detour - 1)
                    .str()
              : "its specialised copy could not be timed with other values";
    if (!winnerOf(*C++).Choice.empty())
      confirm(V);
    for (const Trial &T : Trials)
      if (T.For == Purpose::Explore && T.choiceOf(Kernel.Name) == StockMove)
        if (std::optional<KernelRatio> Default =
                speedUp(&T, Trials.data(), Kernel))
          V.OverStock =
              V.Choice == StockMove ? 1 : Default->speedUp() * V.SpeedUp;
  }
  return All;
}

std::vector<Trial> nextTrials(ArrayRef<Trial> Trials,
                              const SearchOptions &Options, bool InBatches) {
  assert(all_of(Trials, [](const Trial &T) { return T.isFinished(); }) &&
         "a trial is under way");
  return Trials.empty() ? std::vector{planned(Purpose::Record)}
                        : Search(Trials, Options).next(InBatches);
}

std::vector<Verdict> verdictsOf(ArrayRef<Trial> Trials,
                                const SearchOptions &Options) {
  return Search(Trials, Options).verdicts();
}

TuningFile tuningFileOf(ArrayRef<Verdict> Verdicts) {
  std::map<std::string, ChoiceWords> Choices;
  std::vector<WorkloadKernel> Kernels;
  std::map<std::string, double> SpeedUps;
  for (const Verdict &V : Verdicts) {
    if (V.Choice.empty())
      continue;
    Choices[V.Kernel.Name] = V.Choice;
    Kernels.push_back(V.Kernel);
    for (const KernelFacts &Facts : V.Kernel.Facts)
      SpeedUps[Facts.Symbol] = V.SpeedUp;
  }
  TuningFile File = tuningFileFor(Choices, Kernels);
  for (TuningEntry &Entry : File.Kernels)
    Entry.SpeedUp = SpeedUps[Entry.Symbol];
  return File;
}

} // namespace nvptx_passes
