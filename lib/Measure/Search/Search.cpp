// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each kernel climbs its own hill, in builds that all share. The last builds
// are kept for timing the leaders again.

#include "Measure/Search/Search.h"

#include "Measure/Search/AgainstNvcc.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptx_passes {

static Trial trialOf(Purpose For, Leaderboard &Board,
                     function_ref<ChoiceWords(HillClimber &)> Choose) {
  Trial New(For);
  for (HillClimber &C : Board.Climbers)
    if (ChoiceWords Choice = Choose(C); !Choice.empty())
      New.Choices[C.Kernel.Name] = Choice;
  return New;
}

static bool mayUseNvcc(const Leaderboard &Board) {
  const Trial *Earlier = Board.last(Purpose::Nvcc);
  return Earlier ? Earlier->Reached == Stage::Done
                 : !sourcesOf(*Board.last(Purpose::Record)).empty();
}

static std::vector<Trial> explore(Leaderboard &Board, unsigned BuildsLeft,
                                  bool InBatches) {
  // For Confirm and Baseline, and perhaps for Nvcc and OtherValues.
  unsigned Reserved =
      2 + mayUseNvcc(Board) +
      any_of(Board.Climbers, std::mem_fn(&HillClimber::mayBeGuarded));
  unsigned Left = BuildsLeft - std::min(BuildsLeft, Reserved);
  // The last two combine what the others have found.
  unsigned Count = !InBatches ? std::min(Left, 1U) : Left > 2 ? Left - 2 : Left;
  std::vector<Trial> Batch;
  for (; Batch.size() != Count; --Left) {
    Trial New = trialOf(Purpose::Explore, Board,
                        [&](HillClimber &C) { return C.next(Left == 1); });
    if (New.Choices.empty())
      break;
    Batch.push_back(New);
  }
  return Batch;
}

std::vector<Trial> nextTrials(ArrayRef<Trial> Trials,
                              const SearchOptions &Options, bool InBatches) {
  assert(all_of(Trials, [](const Trial &T) { return T.isFinished(); }) &&
         "a trial is under way");
  if (Trials.empty())
    return {Trial(Purpose::Record)};
  Leaderboard Board(Trials, Options);
  unsigned BuildsLeft =
      Options.Builds - std::min<size_t>(Options.Builds, Trials.size());
  Purpose Last = Trials.back().For;
  if (Last <= Purpose::Explore) {
    if (std::vector<Trial> Batch = explore(Board, BuildsLeft, InBatches);
        !Batch.empty())
      return Batch;
    Trial Failing = trialOf(Purpose::OtherValues, Board, [](HillClimber &C) {
      const ChoiceWords &Best = C.best(/*MayHaveGuard=*/true).Choice;
      return hasGuard(Best) ? withFailingGuard(Best) : ChoiceWords();
    });
    if (!Failing.Choices.empty() && BuildsLeft > 2U + mayUseNvcc(Board))
      return {Failing};
  }
  const Trial *Confirmed = Board.last(Purpose::Confirm);
  if (Last == Purpose::Restore ||
      (Confirmed && Confirmed->Reached == Stage::Done))
    return {};
  Trial Winners = trialOf(Purpose::Confirm, Board, [&](HillClimber &C) {
    if (!Confirmed)
      return Board.leaderOf(C);
    // They have failed together. If some are to blame, the others try again.
    bool IsCleared = !Confirmed->Culprits.empty() &&
                     !is_contained(Confirmed->Culprits, C.Kernel.Name);
    return IsCleared ? Confirmed->choiceOf(C.Kernel.Name) : ChoiceWords();
  });
  std::vector<Trial> Finalists;
  if (!Winners.Choices.empty() && BuildsLeft >= 2)
    Finalists.push_back(Winners);
  // A tuned build must not lose to nvcc's, so there is always room for this.
  if (mayUseNvcc(Board) && (!Finalists.empty() || !Board.last(Purpose::Nvcc)))
    Finalists.emplace_back(Purpose::Nvcc);
  if (!Finalists.empty()) {
    Finalists.emplace_back(Purpose::Baseline);
    return Finalists;
  }
  if (Last == Purpose::Record || Last == Purpose::Baseline)
    return {};
  return {Trial(Purpose::Restore)};
}

// Back and forth, as in A B C, C B A, A B C. A steady drift then favours none,
// and each round begins with the build that is in place.
std::optional<size_t> nextTurn(ArrayRef<Trial> Trials, unsigned Rounds) {
  if (Trials.empty() || Trials.back().For != Purpose::Baseline)
    return std::nullopt;
  size_t Last = Trials.size() - 1, First = Last;
  while (Trials[First - 1].isFinalist() &&
         Trials[First - 1].For != Purpose::Baseline)
    --First;
  for (unsigned Round = 1; Round < (Rounds | 1); ++Round)
    for (size_t Step = 0; Step <= Last - First; ++Step) {
      size_t Index = Round % 2 ? Last - Step : First + Step;
      if (Trials[Index].Reached == Stage::Done &&
          Trials[Index].Times.Runs.size() <= Round)
        return Index;
    }
  return std::nullopt;
}

} // namespace nvptx_passes
