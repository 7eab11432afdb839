// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the trials so far show of each kernel, and what has won in the end.

#ifndef NVPTX_PASSES_MEASURE_SEARCH_LEADERBOARD_H
#define NVPTX_PASSES_MEASURE_SEARCH_LEADERBOARD_H

#include "Measure/Search/HillClimber.h"

namespace nvptx_passes {

struct KernelResult {
  /// Empty for the default.
  ChoiceWords Choice;
  /// Over the default as it was timed last.
  double SpeedUp = 1;
  /// 0 if stock code was not timed.
  double OverStock = 0;
  /// 0 if nvcc's code was not timed.
  double OverNvcc = 0;
  bool IsFromNvcc = false;
  /// Why a candidate that seemed to win was not taken.
  std::string Note;
};

class Leaderboard {
public:
  /// The first of \p Trials must be done.
  Leaderboard(llvm::ArrayRef<Trial> Trials, const SearchOptions &Options);
  Leaderboard(const Leaderboard &) = delete;

  /// Null if there is none.
  const Trial *last(Purpose For) const;
  /// The choice that is worth timing again.
  const ChoiceWords &leaderOf(const HillClimber &C) const;
  /// One for each of Kernels, once the search is over. It is an error if
  /// failures have left the search with nothing to go by.
  llvm::Expected<std::vector<KernelResult>> results() const;

  /// The longest first.
  std::vector<WorkloadKernel> Kernels;
  /// One for each hot kernel, in their order.
  std::vector<HillClimber> Climbers;

private:
  /// Null unless both trials are done, and have run the kernel of \p C.
  const KernelRatio *compare(const Trial *From, const Trial *To,
                             const HillClimber &C) const;
  /// How much longer than a default it takes if its guard fails, at worst; 0 if
  /// that is not known.
  double guardOverhead(const HillClimber &C) const;
  /// 0 unless \p T surely beats both defaults.
  double confirmedGain(const Trial *T, const HillClimber &C) const;
  KernelResult resultOf(const HillClimber &C) const;

  llvm::ArrayRef<Trial> Trials;
  /// Two trials are compared once, for all kernels.
  mutable std::map<std::pair<const Trial *, const Trial *>, Comparison>
      Compared;
};

} // namespace nvptx_passes

#endif
