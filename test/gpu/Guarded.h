// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels to specialise, and launches that pass and fail each test of their
// guards. They run on a GPU, and thread by thread on the CPU.

#ifndef NVPTX_PASSES_TEST_GPU_GUARDED_H
#define NVPTX_PASSES_TEST_GPU_GUARDED_H

#include <vector>

struct Shape {
  int Rows;
  short Step;
  bool Flips;
  long long Divisor;
  const unsigned *Table;
  signed char Weights[4];
};

struct Launch {
  unsigned Grid[3], Block[3];
  Shape Given;
  int Count;
  /// By how many words the pointers are off their alignment.
  int OutSkew, TableSkew;
};

constexpr int TableWords = 4096, OutWords = 4096;

/// The first is what guarded.txt names. Each other differs from it in one
/// thing.
inline std::vector<Launch> launches() {
  Launch Usual{{3, 2, 1}, {8, 2, 1}, {90, -3, true, 7, nullptr, {1, -2, 3, 4}},
               37,        0,         0};
  std::vector<Launch> All{Usual};
  auto Next = [&]() -> Launch & { return All.emplace_back(Usual); };
  for (int Axis = 0; Axis != 3; ++Axis) {
    ++Next().Grid[Axis];
    ++Next().Block[Axis];
  }
  Next().Given.Rows = 5;
  Next().Given.Step = 253;
  Next().Given.Flips = false;
  Next().Given.Divisor += 1LL << 32;
  Next().Given.Weights[1] = 2;
  Next().Given.Weights[3] = -9;
  Next().OutSkew = 1;
  Next().TableSkew = 2;
  for (int Count = -1; Count != 70; ++Count)
    Next().Count = Count;
  return All;
}

#ifdef KERNEL
#define THREADS (blockDim.x * blockDim.y * blockDim.z)
#define ALL_THREADS (THREADS * gridDim.x * gridDim.y * gridDim.z)
#define THREAD                                                                 \
  (((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) *          \
       THREADS +                                                               \
   (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)

KERNEL(fields)(unsigned *Out, Shape S, int Count) {
  int Me = THREAD;
  if (Me >= S.Rows)
    return;
  unsigned Sum = (Me + 1000LL) / S.Divisor + Me * S.Step;
  for (int I = 0; I < Count; ++I)
    Sum = Sum * 3 + S.Table[Me + I] * S.Weights[I % 4];
  for (int I = 0; I != 4; ++I)
    Out[4 * Me + I] = (S.Flips ? -Sum : Sum) + S.Table[4 * Me + I];
}

KERNEL(changes)(unsigned *Out, Shape S, int Count) {
  int Me = THREAD;
  unsigned Before = S.Rows + S.Weights[1];
  S.Weights[Me % 4] = static_cast<signed char>(Me);
  for (int I = 0; I < Count && I < Me; ++I)
    S.Rows += S.Weights[I % 4];
  Out[Me] = Before * 100000 + S.Rows * 100 + S.Weights[1];
}

KERNEL(strides)(unsigned *Out, Shape S, int Count) {
  unsigned Me = THREAD, Sum = 0, Window[8] = {};
  for (int I = Me; I < Count * 50; I += ALL_THREADS)
    Sum = Sum * 5 + S.Table[I];
  for (int I = Count; I > 0; I -= S.Weights[2])
    Out[Me] += Window[I % 8] += S.Table[I] ^ Sum;
  for (int I = 1; I < Count; I *= 2)
    Sum += Window[I % 8];
  Out[Me] += Sum;
}
#endif

#endif
