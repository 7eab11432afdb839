// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One of two files, by -DPART=0 or 1. A copy of the data of any kernel whose
// name begins with "tied" could be told from the data that the others use.

#define JOIN_WORDS(A, B) A##B
#define JOIN(A, B) JOIN_WORDS(A, B)
#define WORK(Seed)                                                             \
  _Pragma("unroll") for (int I = 0; I != 60; ++I) Data[I] =                    \
      Data[I + 1] * float(I + (Seed)) + Data[I + 3]

// Each file hands out another of two equal tables.
static __device__ int First[4] = {1, 2, 3, 4}, Second[4] = {1, 2, 3, 4};
static __global__ void tiedToOneTable(float *Data, void **Out) {
  WORK(1);
  *Out = PART ? Second : First;
}
static __global__ void tiedToBothTables(float *Data, void **) {
  WORK(2);
  Data[0] = float(First[int(Data[1])] - Second[int(Data[2])]);
}

// nvcc names this temporary as it does a string.
static __device__ int &counter() {
  static int &&Count = 9;
  return Count;
}
static __device__ __noinline__ void increment(int *One, int *Other) {
  ++*One;
  ++*Other;
}
static __global__ void tiedToTemporary(float *Data, void **Out) {
  WORK(3);
  increment(&counter(), static_cast<int *>(Out[0]));
  increment(static_cast<int *>(Out[1]), static_cast<int *>(Out[2]));
}

// One pointer to a string must equal itself.
constexpr const char *Unset = "unset";
static __device__ __noinline__ void put(void **Out, const void *Value) {
  *Out = const_cast<void *>(Value);
}
static __global__ void tiedToString(float *Data, void **Out) {
  WORK(4);
  put(Out, Unset);
  put(Out + 1, Out[2]);
}

#ifndef ALIGNMENT
#define ALIGNMENT 1
#endif
static __device__ __align__(ALIGNMENT)
char Aligned[32] = {1, 2, 3};
static __global__ void handsOut(float *Data, void **Out) {
  WORK(5);
  *Out = Aligned;
}

static __global__ void moves(float *Data, void **) { WORK(6); }

__global__ void JOIN(own, PART)(float *Data, void **Out) {
  Data[PART] = *Out == Unset ? float(counter()) : 0;
}

void (*JOIN(Kernels, PART)[])(float *, void **) = {
    tiedToOneTable, tiedToBothTables, tiedToTemporary,
    tiedToString,   handsOut,         moves};

#if PART == 0
int main() {}
#endif
