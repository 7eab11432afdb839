// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that keeps as many values at once as each compiler is told to.

#ifdef __clang__
constexpr int Live = OURS;
#else
constexpr int Live = THEIRS;
#endif
#ifndef BOUNDS
#define BOUNDS
#endif

__global__ void BOUNDS hungry(volatile float *Data) {
  float Values[Live];
#pragma unroll
  for (int I = 0; I != Live; ++I)
    Values[I] = Data[I];
#pragma unroll
  for (int I = 0; I != Live; ++I)
    Data[Live - I] = Values[I];
}
