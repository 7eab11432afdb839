// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// libcu++, cooperative groups, wmma and cuRAND: asynchronous and bulk copies,
// barriers in shared memory, clusters and matrix loads.

#include "Check.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <curand_kernel.h>
#include <mma.h>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

// The next five reverse 64 values.
__global__ void byBulkCopy(int *Out, const int *In) {
  __shared__ __align__(16) int Tile[64];
  __shared__ __align__(8) char Storage[sizeof(Barrier)];
  auto &Done = *reinterpret_cast<Barrier *>(Storage);
  if (threadIdx.x == 0) {
    init(&Done, blockDim.x);
    cuda::device::experimental::fence_proxy_async_shared_cta();
  }
  __syncthreads();
  cuda::memcpy_async(cg::this_thread_block(), Tile, In,
                     cuda::aligned_size_t<16>(sizeof(Tile)), Done);
  Done.arrive_and_wait();
  Out[threadIdx.x] = Tile[63 - threadIdx.x];
}

__global__ void byPipeline(int *Out, const int *In) {
  __shared__ int Tile[64];
  auto Pipe = cuda::make_pipeline();
  Pipe.producer_acquire();
  cuda::memcpy_async(&Tile[threadIdx.x], &In[threadIdx.x], sizeof(int), Pipe);
  Pipe.producer_commit();
  Pipe.consumer_wait();
  __syncthreads();
  Out[threadIdx.x] = Tile[63 - threadIdx.x];
}

__global__ void byGroupCopy(int *Out, const int *In) {
  __shared__ int Tile[64];
  cg::memcpy_async(cg::this_thread_block(), Tile, In, sizeof(Tile));
  cg::wait(cg::this_thread_block());
  Out[threadIdx.x] = Tile[63 - threadIdx.x];
}

__global__ void byAtomics(int *Out, const int *In) {
  __shared__ int Tile[64];
  Tile[threadIdx.x] = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block>(Tile[63 - threadIdx.x])
      .fetch_add(In[threadIdx.x]);
  __syncthreads();
  Out[threadIdx.x] =
      cuda::atomic_ref<int, cuda::thread_scope_block>(Tile[threadIdx.x]).load();
}

__global__ void acrossCluster(int *Out, const int *In) {
  __shared__ int Half[32];
  Half[threadIdx.x] = In[blockIdx.x * 32 + threadIdx.x];
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  Out[blockIdx.x * 32 + threadIdx.x] = static_cast<int *>(
      __nvvm_mapa(Half, 1 - int(blockIdx.x)))[31 - threadIdx.x];
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

__global__ void groupCollectives(int *Out) {
  auto Tile = cg::tiled_partition<16>(cg::this_thread_block());
  int Rank = int(Tile.thread_rank());
  Out[threadIdx.x] = 1000 * cg::reduce(Tile, Rank, cg::plus<int>()) +
                     cg::inclusive_scan(Tile, Rank);
}

__global__ void loadMatrix(int *Out) {
  __shared__ __align__(16) int Rows[32];
  Rows[threadIdx.x] = 7 * int(threadIdx.x);
  __syncwarp();
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
      : "=r"(Out[threadIdx.x])
      : "r"(unsigned(__cvta_generic_to_shared(&Rows[threadIdx.x % 8 * 4])))
      : "memory");
}

__global__ void multiplyTiles(float *Out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) __half A[256], B[256];
  for (unsigned I = threadIdx.x; I < 256; I += 32) {
    A[I] = __int2half_rn(int(I / 16));
    B[I] = __int2half_rn(int(I % 16));
  }
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, __half, row_major> Left;
  fragment<matrix_b, 16, 16, 16, __half, row_major> Right;
  fragment<accumulator, 16, 16, 16, float> Sum;
  fill_fragment(Sum, 0.0F);
  load_matrix_sync(Left, A, 16);
  load_matrix_sync(Right, B, 16);
  mma_sync(Sum, Left, Right, Sum);
  store_matrix_sync(Out, Sum, 16, mem_row_major);
}

template <class State> __global__ void draw(float *Out) {
  State Generator;
  curand_init(42, threadIdx.x, 3, &Generator);
  Out[threadIdx.x] = curand_uniform(&Generator);
  Out[64 + threadIdx.x] = curand_normal(&Generator);
  Out[128 + threadIdx.x] = float(curand_poisson(&Generator, 20.0));
}

int main() {
  std::vector<int> Values = randomValues<int>(64, 1000);
  DeviceArray<int> In(Values);
  for (auto *Kernel :
       {byBulkCopy, byPipeline, byGroupCopy, byAtomics, acrossCluster}) {
    DeviceArray<int> Out(64);
    unsigned Blocks = Kernel == acrossCluster ? 2 : 1;
    cudaLaunchAttribute Cluster{cudaLaunchAttributeClusterDimension, {}, {}};
    Cluster.val.clusterDim = {Blocks, 1, 1};
    cudaLaunchConfig_t Launch{Blocks, 64 / Blocks, 0, nullptr, &Cluster, 1};
    CUDA(cudaLaunchKernelEx(&Launch, Kernel, Out.Data, In.Data));
    CHECK(holds(Out, [&](int T) { return Values[63 - T]; }));
  }
  DeviceArray<int> Lanes(32);
  groupCollectives<<<1, 32>>>(Lanes.Data);
  CHECK(holds(Lanes, [](int T) { return 120000 + T % 16 * (T % 16 + 1) / 2; }));
  loadMatrix<<<1, 32>>>(Lanes.Data);
  CHECK(holds(Lanes, [](int T) { return 7 * T; }));
  DeviceArray<float> Product(256);
  multiplyTiles<<<1, 32>>>(Product.Data);
  CHECK(holds(Product, [](int I) { return 16 * (I / 16) * (I % 16); }));

  for (auto *Kernel : {draw<curandStateXORWOW>, draw<curandStatePhilox4_32_10>,
                       draw<curandStateMRG32k3a>}) {
    DeviceArray<float> Drawn(192);
    Kernel<<<1, 64>>>(Drawn.Data);
    printDigest("curand", Drawn.read());
  }
}
