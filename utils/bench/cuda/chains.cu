// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Four identical kernels in the form that `gpu-ipc --cubin` times: 1024 f32 fma
// a round, in four chains.

#include "Kernel.h"

static __device__ void chains(unsigned long long *Times, unsigned Rounds,
                              float A) {
  float X[4], B = A + float(threadIdx.x);
  for (int I = 0; I != 4; ++I)
    X[I] = float(threadIdx.x + I);
  __syncthreads();
  unsigned long long Start = clock64();
#pragma unroll 1
  for (; Rounds != 0; --Rounds)
#pragma unroll
    for (int I = 0; I != 1024; ++I)
      X[I % 4] = fmaf(X[I % 4], A, B);
  unsigned long long Stop = clock64();
  unsigned SM;
  asm("mov.u32 %0, %%smid;" : "=r"(SM));
  Times += (blockIdx.x * blockDim.x + threadIdx.x) / 32 * size_t(4);
  Times[0] = SM;
  Times[1] = Start;
  Times[2] = Stop;
  Times[3] = __float_as_uint(X[0] + X[1] + X[2] + X[3]);
}

#define TWIN(Name)                                                             \
  KERNEL Name(unsigned long long *Times, unsigned Rounds, double A, double) {  \
    chains(Times, Rounds, float(A));                                           \
  }
TWIN(first)
TWIN(second)
TWIN(third)
TWIN(fourth)
