// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "Kernel.h"
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

KERNEL reduce(const unsigned *In, const unsigned *, unsigned *Out, size_t N) {
  __shared__ unsigned Partial[256];
  unsigned Sum = 0;
  for (size_t I = threadIdx.x; I < N; I += blockDim.x)
    Sum += In[blockIdx.x * N + I];
  Partial[threadIdx.x] = Sum;
  __syncthreads();
  for (size_t Half = blockDim.x / 2; Half > 0; Half /= 2) {
    if (threadIdx.x < Half)
      Partial[threadIdx.x] += Partial[threadIdx.x + Half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Partial[0];
}

// Up and down a tree over N values, two a thread.
KERNEL scan(const unsigned *In, const unsigned *, unsigned *Out, size_t N) {
  __shared__ unsigned Tree[512];
  for (size_t I = threadIdx.x; I < N; I += blockDim.x)
    Tree[I] = In[blockIdx.x * N + I];
  for (size_t Stride = 1; Stride < N; Stride *= 2) {
    __syncthreads();
    if (size_t I = (threadIdx.x + 1) * 2 * Stride - 1; I < N)
      Tree[I] += Tree[I - Stride];
  }
  for (size_t Stride = N / 4; Stride > 0; Stride /= 2) {
    __syncthreads();
    if (size_t I = (threadIdx.x + 1) * 2 * Stride - 1; I + Stride < N)
      Tree[I + Stride] += Tree[I];
  }
  __syncthreads();
  for (size_t I = threadIdx.x; I < N; I += blockDim.x)
    Out[blockIdx.x * N + I] = Tree[I];
}

KERNEL scanCub(const unsigned *In, const unsigned *, unsigned *Out, int N) {
  using Load = cub::BlockLoad<unsigned, 128, 8, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store =
      cub::BlockStore<unsigned, 128, 8, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<unsigned, 128>;
  __shared__ Load::TempStorage ForLoad;
  __shared__ Store::TempStorage ForStore;
  __shared__ Scan::TempStorage ForScan;
  unsigned Items[8];
  Load(ForLoad).Load(In + blockIdx.x * N, Items);
  Scan(ForScan).InclusiveSum(Items, Items);
  Store(ForStore).Store(Out + blockIdx.x * N, Items);
}

KERNEL histogram(const unsigned *In, const unsigned *, unsigned *Out, int N) {
  __shared__ unsigned Bins[256];
  Bins[threadIdx.x] = 0;
  __syncthreads();
  for (int I = threadIdx.x; I < N; I += blockDim.x) {
    unsigned Word = In[blockIdx.x * N + I];
    for (int Shift = 0; Shift < 32; Shift += 8)
      atomicAdd(&Bins[(Word >> Shift) & 255], 1);
  }
  __syncthreads();
  Out[blockIdx.x * 256 + threadIdx.x] = Bins[threadIdx.x];
}

KERNEL radixSortCub(const unsigned *In, const unsigned *, unsigned *Out,
                    int N) {
  using Sort = cub::BlockRadixSort<unsigned, 128, 8>;
  __shared__ Sort::TempStorage Scratch;
  unsigned Keys[8];
  cub::LoadDirectStriped<128>(threadIdx.x, In + blockIdx.x * N, Keys);
  Sort(Scratch).SortBlockedToStriped(Keys);
  cub::StoreDirectStriped<128>(threadIdx.x, Out + blockIdx.x * N, Keys);
}

KERNEL bitonicSort(const unsigned *In, const unsigned *, unsigned *Out, int N) {
  __shared__ unsigned Keys[1024];
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Keys[I] = In[blockIdx.x * N + I];
  for (int Run = 2; Run <= N; Run *= 2)
    for (int Stride = Run / 2; Stride > 0; Stride /= 2) {
      __syncthreads();
      int Low = 2 * threadIdx.x - (threadIdx.x & (Stride - 1));
      unsigned First = Keys[Low], Second = Keys[Low + Stride];
      if ((First > Second) == ((Low & Run) == 0)) {
        Keys[Low] = Second;
        Keys[Low + Stride] = First;
      }
    }
  __syncthreads();
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Out[blockIdx.x * N + I] = Keys[I];
}
