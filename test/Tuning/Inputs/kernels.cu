// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernels for tuning files and searches. They need no CUDA headers.

#include <__clang_cuda_builtin_vars.h>

#define KERNEL extern "C" __attribute__((global)) void
#ifndef SCALE
#define SCALE 3
#endif

struct Sizes {
  int Rows, Unread;
  short Columns;
};

__attribute__((device)) inline int twice(int X) {
  asm("add.s32 %0, %0, %0;" : "+r"(X));
  return X * SCALE;
}

#ifdef MORE
KERNEL earlier(Sizes *Out) { Out[threadIdx.x].Rows = twice(Out->Columns); }
#endif

#define SUM(Name)                                                              \
  KERNEL Name(int *Out, const int *In, int Count) {                            \
    int Sum = 0;                                                               \
    for (int I = threadIdx.x; I < Count; I += blockDim.x)                      \
      Sum += twice(In[I]);                                                     \
    Out[threadIdx.x] = Sum;                                                    \
  }
SUM(sum)
SUM(twin)

KERNEL tile(int *Out, Sizes S) {
  __attribute__((shared)) volatile int Tile[256];
  volatile int Own[8];
  Own[threadIdx.x % 8] = Tile[threadIdx.x / S.Rows];
  Out[2 * blockIdx.x] = Own[S.Columns];
  Out[2 * blockIdx.x + 1] = S.Rows;
}
