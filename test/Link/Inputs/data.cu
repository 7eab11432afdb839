// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One file of a program whose kernels use strings and tables, by -DPART=0,
// 1, 2. With -DCASE=n, one thing holds the kernel `looksUp` in its file.

#include <cassert>
#include <cstdio>

#define JOIN_WORDS(A, B) A##B
#define JOIN(A, B) JOIN_WORDS(A, B)
#define WORK                                                                   \
  _Pragma("unroll") for (int I = 0; I != 60; ++I) Data[I] =                    \
      Data[I + 1] * float(I) + Data[I + 3]

enum {
  Free,
  HostWrites,
  HostPointsAt,
  KernelWrites,
  KernelLeaks,
  DataPointsAt,
  OtherValue,
  HoldsAddress,
  AlsoRead
};
#ifndef CASE
#define CASE 0
#endif

// clang would put one that is const in constant memory.
static __device__ int Table[64] = {1, 2, 3, CASE == OtherValue ? PART : 5};
static __device__ int Other[7] = {PART, 1};

// It comes first, so that each file has other slots for the same strings.
__global__ void JOIN(own, PART)(float *Data, int **Found) {
  if (PART == 1)
    printf("one %d\n", Other[int(Data[0])]);
  if (PART == 2)
    assert(Data[1] != 2);
  if (CASE == KernelWrites)
    Table[int(Data[0])] = 1;
  if (CASE == KernelLeaks)
    *Found = Table + 1;
  if (CASE == AlsoRead)
    Data[2] = float(Table[int(Data[0])]);
}

#if CASE == 1
void JOIN(write, PART)(int Value) { cudaMemcpyToSymbol(Table, &Value, 4); }
#elif CASE == 2
const void *JOIN(Symbol, PART) = Table;
#elif CASE == 5
__device__ int *JOIN(Pointer, PART) = Table;
#elif CASE == 7
static __device__ int *Tables[] = {Table, Other};
#define Table Tables[N & 1]
#endif

template <int Tag> __global__ void checks(float *Data, int N) {
  assert(N > Tag);
  WORK;
}
template <int Tag> __global__ void prints(float *Data, int N) {
  WORK;
  printf("%s %f\n", N ? "some" : "", sin(double(Data[N])));
}
template <int Tag> __global__ void looksUp(float *Data, int N) {
  WORK;
  Data[0] = float(Table[N]);
}
// The same code, but for its string.
static __global__ void namesItsFile(float *Data, int) {
  WORK;
  printf(PART == 0 ? "a%f" : PART == 1 ? "b%f" : "c%f", Data[0]);
}

void (*JOIN(Kernels, PART)[])(float *, int) = {checks<0>, prints<PART>,
                                               looksUp<0>, namesItsFile};

#if PART == 0
int main() {}
#endif
