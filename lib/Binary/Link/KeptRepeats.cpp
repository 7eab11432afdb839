// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The first copy of a kernel is no repeat, wherever it is.

#include "Binary/Link/KeptRepeats.h"

#include <map>

using namespace llvm;

namespace nvptx_passes {

std::vector<Pooling::KeptCopy> keptRepeats(ArrayRef<FatbinSurvey> Surveys) {
  // The first input that has each. Those that have moved count first.
  std::map<SmallVector<Digest, 0>, unsigned> FirstWithCode;
  StringMap<unsigned> FirstWithName;
  std::vector<Pooling::KeptCopy> Kept;
  for (bool HasMoved : {true, false})
    for (const FatbinSurvey &Survey : Surveys)
      for (const KernelCopy &Copy : Survey.Kernels) {
        if (Copy.WhyKept.empty() != HasMoved)
          continue;
        auto IsLater = [&](auto &FirstWith, const auto &Key) {
          return FirstWith.try_emplace(Key, Copy.Input).first->second !=
                 Copy.Input;
        };
        bool IsRepeat = IsLater(FirstWithName, Copy.Name);
        if (any_of(Copy.Code,
                   [](const Digest &One) { return One != Digest(); }))
          IsRepeat |= IsLater(FirstWithCode, Copy.Code);
        if (IsRepeat && !HasMoved)
          Kept.push_back({Copy.Input, Copy.Name, Copy.WhyKept,
                          Copy.StoredBytes + Copy.FixedBytes});
        else if (IsRepeat && Copy.FixedBytes)
          Kept.push_back(
              {Copy.Input, Copy.Name,
               "one of its images stays as it is: " + Survey.WhyImageFixed,
               Copy.FixedBytes});
      }
  return Kept;
}

} // namespace nvptx_passes
