// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A search is a list of trials, and nothing else. What to try next follows from
// those so far, so it can be stopped and taken up again, also on another
// machine.

#ifndef NVPTX_PASSES_MEASURE_SEARCH_SEARCH_H
#define NVPTX_PASSES_MEASURE_SEARCH_SEARCH_H

#include "Measure/Report/Report.h"
#include "Measure/Tuning/TrialFolder.h"
#include "Measure/Tuning/TuningFile.h"

namespace nvptx_passes {

/// In the order in which they come.
enum class Purpose {
  /// The default, with the arguments of launches.
  Record,
  Explore,
  /// Specialised kernels whose guards fail, as they do for other launches.
  OtherValues,
  /// The winners together.
  Confirm,
  /// Under nvcc-clang: every file compiled by nvcc.
  Nvcc,
  /// The default again: to compare them with, and to leave the build as it was.
  Baseline,
  /// The same, where there is nothing to compare. It is not run.
  Restore,
};

enum class Stage { Planned, Built, Done, Rejected };

/// One build of the user's program with a candidate for each hot kernel, and
/// what came of it.
struct Trial {
  explicit Trial(Purpose For = Purpose::Record) : For(For) {}

  Purpose For;
  /// By kernelName. Any other kernel has the default.
  std::map<std::string, ChoiceWords> Choices;
  Stage Reached = Stage::Planned;
  /// Of a rejected trial: what went wrong, and which kernels are blamed, if
  /// that is known.
  std::string Failure;
  std::vector<std::string> Culprits;
  /// What its build, its runs and its check took together.
  double Seconds = 0;

  std::vector<KernelFacts> Facts;
  BuildRecord Times;

  ChoiceWords choiceOf(const std::string &Kernel) const {
    auto Found = Choices.find(Kernel);
    return Found == Choices.end() ? ChoiceWords() : Found->second;
  }
  bool isFinished() const { return Reached >= Stage::Done; }
  /// The last builds are timed in turns with each other.
  bool isFinalist() const {
    return For >= Purpose::Confirm && For <= Purpose::Baseline;
  }
};

struct SearchOptions {
  unsigned Builds = 12, HotKernels = 50;
  bool Specialize = true;
  /// Allows candidates that refuse a larger block than those recorded.
  bool AssumeBlock = false;
};

/// With fewer, no candidate can be tried and confirmed.
constexpr unsigned FewestBuilds = 5;

/// All of \p Trials must be finished; nothing means that the search is over.
/// \p InBatches asks for several at once, where each answer takes a journey.
std::vector<Trial> nextTrials(llvm::ArrayRef<Trial> Trials,
                              const SearchOptions &Options, bool InBatches);

/// Which of the finished \p Trials is to run again, so that the finalists get
/// \p Rounds runs each, in turns. The default is the last.
std::optional<size_t> nextTurn(llvm::ArrayRef<Trial> Trials, unsigned Rounds);

} // namespace nvptx_passes

#endif
