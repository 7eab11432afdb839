// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How each benchmark kernel is launched, and what it must compute.

#ifndef NVPTX_PASSES_BENCH_CASES_H
#define NVPTX_PASSES_BENCH_CASES_H

#include <array>
#include <cstddef>
#include <vector>

/// Of each input, and of the output.
constexpr size_t BufferWords = (size_t(1) << 24) + 512;

template <class T> struct Inputs {
  const T *A, *B;
  size_t N;
};

struct Case {
  const char *Kernel;
  std::array<unsigned, 3> Grid, Block;
  size_t N, OutputWords;
  /// One of these gives output word I, and says whether the inputs are floats.
  unsigned (*Exact)(Inputs<unsigned> In, size_t I);
  double (*Near)(Inputs<float> In, size_t I) = nullptr;
  double Tolerance = 1e-3;
  unsigned DynamicShared = 0;
};

const std::vector<Case> &allCases();

#endif
