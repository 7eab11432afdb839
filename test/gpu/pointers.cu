// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pointers to shared, local and constant memory, in every place that CUDA C++
// can put one. Each kernel gives thread T the value T + 1.

#include "Check.h"
#include <cassert>
#include <cstdarg>
#include <cstdint>

using SharedInt = __attribute__((address_space(3))) int;
__constant__ int Ones[4] = {1, 1, 1, 1};
__device__ const int *OnesAddress = &Ones[2];
extern __shared__ int Dynamic[];

struct Record {
  char Tag;
  SharedInt *Typed[2];
  int *Generic;
};
static_assert(sizeof(Record) == 32, "the host's idea of the layout");

__device__ int *filledTile() {
  __shared__ int Tile[64];
  Tile[threadIdx.x] = int(threadIdx.x) + 1;
  __syncthreads();
  return Tile;
}

__device__ __noinline__ int readRecord(const Record *R, int I) {
  return *R->Typed[I] + *R->Generic + R->Tag;
}

__global__ void inStructs(int *Out, int One) {
  int *Mine = filledTile() + threadIdx.x, Local[2] = {5, -3};
  Record First{3, {nullptr, (SharedInt *)Mine}, &Local[One]}, Copy;
  memcpy(&Copy, &First, sizeof(Record));
  Out[threadIdx.x] = readRecord(&Copy, One);
}

__device__ __noinline__ int sumOf(int Count, ...) {
  va_list List;
  va_start(List, Count);
  int Sum = *va_arg(List, SharedInt *);
  Sum += *va_arg(List, const int *);
  va_end(List);
  return Sum;
}

__global__ void inVarargs(int *Out, int One) {
  Out[threadIdx.x] =
      sumOf(2, (SharedInt *)(filledTile() + threadIdx.x), &Ones[One]) -
      *OnesAddress;
}

__global__ void inAtomics(int *Out, int One) {
  __shared__ unsigned long long Slots[64];
  Slots[threadIdx.x] = 0;
  atomicExch(&Slots[threadIdx.x],
             reinterpret_cast<uintptr_t>(filledTile() + threadIdx.x));
  int *Back = reinterpret_cast<int *>(atomicAdd(&Slots[threadIdx.x], 0));
  Out[threadIdx.x] = atomicAdd(Back, One);
}

__device__ __noinline__ SharedInt *findOrSentinel(SharedInt *Tile,
                                                  bool Present) {
  return Present ? Tile + threadIdx.x : reinterpret_cast<SharedInt *>(-1LL);
}

__global__ void asSentinels(int *Out, int One) {
  auto *Tile = (SharedInt *)filledTile();
  bool Missing = reinterpret_cast<long long>(findOrSentinel(Tile, !One)) == -1;
  Out[threadIdx.x] = Missing ? *findOrSentinel(Tile, One) : 0;
}

__device__ __noinline__ int oneBased(const int *Array, int I) {
  return Array[I];
}

__global__ void beforeTheObject(int *Out, int One) {
  Out[threadIdx.x] = oneBased(filledTile() - One, int(threadIdx.x) + 1);
}

__global__ void inDynamicShared(int *Out, int One) {
  auto *Aligned = reinterpret_cast<int *>(
      (reinterpret_cast<uintptr_t>(Dynamic + One) + 63) & ~uintptr_t(63));
  Aligned[63 - threadIdx.x] = 64 - int(threadIdx.x);
  __syncthreads();
  assert(__isShared(Aligned));
  Out[threadIdx.x] = Aligned[threadIdx.x];
}

__global__ void inAssembly(int *Out, int) {
  size_t Offset = __cvta_generic_to_shared(filledTile() + threadIdx.x);
  int Short, Long;
  asm volatile("ld.shared.s32 %0, [%1];"
               : "=r"(Short)
               : "r"(unsigned(Offset))
               : "memory");
  asm volatile("ld.shared.s32 %0, [%1];" : "=r"(Long) : "l"(Offset) : "memory");
  Out[threadIdx.x] =
      Short + Long - *static_cast<int *>(__cvta_shared_to_generic(Offset));
}

// The slow path of sincosf indexes a table and a local array.
__global__ void inLibdevice(int *Out, int One) {
  __shared__ float Sines[64];
  float Cosine;
  sincosf(1e20F * float(One), &Sines[threadIdx.x], &Cosine);
  Out[threadIdx.x] =
      int(threadIdx.x) +
      __float2int_rn(Sines[threadIdx.x] * Sines[threadIdx.x] + Cosine * Cosine);
}

struct Table {
  int Values[64];
};

__global__ void inKernelParameter(int *Out, Table T) {
  T.Values[threadIdx.x] += 1;
  Out[threadIdx.x] = oneBased(T.Values, int(threadIdx.x));
}

int main() {
  for (auto *Kernel :
       {inStructs, inVarargs, inAtomics, asSentinels, beforeTheObject,
        inDynamicShared, inAssembly, inLibdevice}) {
    DeviceArray<int> Out(64);
    Kernel<<<1, 64, 512>>>(Out.Data, 1);
    CHECK(holds(Out, [](int T) { return T + 1; }));
  }
  Table Counting;
  for (int I = 0; I != 64; ++I)
    Counting.Values[I] = I;
  DeviceArray<int> Out(64);
  inKernelParameter<<<1, 64>>>(Out.Data, Counting);
  CHECK(holds(Out, [](int T) { return T + 1; }));
}
