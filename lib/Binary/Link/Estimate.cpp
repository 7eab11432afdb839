// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each kernel is taken to compress as well as the rest of its image.

#include "Binary/Link/Estimate.h"

#include "Binary/Link/PoolPlan.h"

using namespace llvm;

namespace nvptx_passes {

Expected<EstimatedSavings> estimateSavings(ArrayRef<PoolingInput> Inputs) {
  Expected<std::vector<FatbinSurvey>> Surveys = surveyAll(Inputs);
  if (!Surveys)
    return Surveys.takeError();
  EstimatedSavings Savings;
  for (const FatbinSurvey &Survey : *Surveys) {
    uint64_t &Bytes = Savings.ByFolding.emplace_back();
    for (const KernelCopy &Copy : Survey.Kernels)
      Bytes += Copy.FoldableBytes;
    Savings.ByPooling += Bytes;
  }
  for (const PlannedPool &Pool : planPools(*Surveys)) {
    // The twins that move are counted already.
    uint64_t Cost = Pool.storedBytes() + Pool.overhead(*Surveys);
    for (const CopyGroup &Group : Pool.Groups)
      for (const KernelCopy *Copy : Group)
        Cost += Copy->FoldableBytes;
    Savings.ByPooling += Pool.freedBytes() - std::min(Cost, Pool.freedBytes());
  }
  return Savings;
}

} // namespace nvptx_passes
