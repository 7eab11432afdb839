// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "Kernel.h"
#include <mma.h>

KERNEL gemmTiled(const float *A, const float *B, float *C, int N) {
  __shared__ float TileA[32][32], TileB[32][32];
  int X = threadIdx.x, Y = threadIdx.y;
  int Row = blockIdx.y * 32 + Y, Column = blockIdx.x * 32 + X;
  float Sum = 0;
  for (int Base = 0; Base < N; Base += 32) {
    TileA[Y][X] = A[Row * N + Base + X];
    TileB[Y][X] = B[(Base + Y) * N + Column];
    __syncthreads();
    for (int K = 0; K < 32; ++K)
      Sum += TileA[Y][K] * TileB[K][X];
    __syncthreads();
  }
  C[Row * N + Column] = Sum;
}

// Each of 256 threads has a 4 x 4 block of the result in registers.
KERNEL gemmBlocked(const float *A, const float *B, float *C, size_t N) {
  __shared__ float TileA[16][68], TileB[16][64];
  size_t Top = blockIdx.y * size_t(64), Left = blockIdx.x * size_t(64);
  size_t Row = threadIdx.x / 16 * 4, Column = threadIdx.x % 16 * 4;
  float Sums[4][4] = {};
  for (size_t Base = 0; Base < N; Base += 16) {
    for (size_t I = threadIdx.x; I < 1024; I += 256) {
      TileA[I % 16][I / 16] = A[(Top + I / 16) * N + Base + I % 16];
      TileB[I / 64][I % 64] = B[(Base + I / 64) * N + Left + I % 64];
    }
    __syncthreads();
    for (size_t K = 0; K < 16; ++K)
      for (size_t I = 0; I < 4; ++I)
        for (size_t J = 0; J < 4; ++J)
          Sums[I][J] += TileA[K][Row + I] * TileB[K][Column + J];
    __syncthreads();
  }
  for (size_t I = 0; I < 4; ++I)
    for (size_t J = 0; J < 4; ++J)
      C[(Top + Row + I) * N + Left + Column + J] = Sums[I][J];
}

// Each of 4 warps has 16 rows of a 64 x 64 block.
KERNEL gemmTensorCore(const float *A, const float *B, float *C, int N) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) __half TileA[64][40], TileB[32][72];
  int Top = blockIdx.y * 64, Left = blockIdx.x * 64, Warp = threadIdx.x / 32;
  fragment<accumulator, 16, 16, 16, float> Sums[4];
  for (auto &Sum : Sums)
    fill_fragment(Sum, 0.0F);
  for (int Base = 0; Base < N; Base += 32) {
    for (int I = threadIdx.x; I < 2048; I += 128) {
      TileA[I / 32][I % 32] =
          __float2half(A[(Top + I / 32) * N + Base + I % 32]);
      TileB[I / 64][I % 64] =
          __float2half(B[(Base + I / 64) * N + Left + I % 64]);
    }
    __syncthreads();
    for (int K = 0; K < 32; K += 16) {
      fragment<matrix_a, 16, 16, 16, __half, row_major> FromA;
      load_matrix_sync(FromA, &TileA[Warp * 16][K], 40);
      for (int J = 0; J < 4; ++J) {
        fragment<matrix_b, 16, 16, 16, __half, row_major> FromB;
        load_matrix_sync(FromB, &TileB[K][J * 16], 72);
        mma_sync(Sums[J], FromA, FromB, Sums[J]);
      }
    }
    __syncthreads();
  }
  for (int J = 0; J < 4; ++J)
    store_matrix_sync(&C[(Top + Warp * 16) * N + Left + J * 16], Sums[J], N,
                      mem_row_major);
}

KERNEL transpose(const float *In, const float *, float *Out, size_t N) {
  __shared__ float Tile[32][33];
  size_t Left = blockIdx.x * size_t(32), Top = blockIdx.y * size_t(32);
  for (size_t Y = threadIdx.y; Y < 32; Y += blockDim.y)
    Tile[Y][threadIdx.x] = In[(Top + Y) * N + Left + threadIdx.x];
  __syncthreads();
  for (size_t Y = threadIdx.y; Y < 32; Y += blockDim.y)
    Out[(Left + Y) * N + Top + threadIdx.x] = Tile[threadIdx.x][Y];
}

// One query a thread, 32 dimensions, N keys; the values follow the keys.
KERNEL attention(const float *Queries, const float *Keys, float *Out, int N) {
  constexpr int D = 32;
  __shared__ float KeyTile[32][D], ValueTile[32][D];
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  float Query[D], Sum[D] = {}, Largest = -1e30F, Total = 0;
  for (int I = 0; I < D; ++I)
    Query[I] = Queries[Me * D + I];
  for (int Base = 0; Base < N; Base += 32) {
    for (int I = threadIdx.x; I < 32 * D; I += blockDim.x) {
      KeyTile[I / D][I % D] = Keys[Base * D + I];
      ValueTile[I / D][I % D] = Keys[(N + Base) * D + I];
    }
    __syncthreads();
    for (int K = 0; K < 32; ++K) {
      float Score = 0;
      for (int I = 0; I < D; ++I)
        Score += Query[I] * KeyTile[K][I];
      float Next = fmaxf(Largest, Score), Keep = __expf(Largest - Next),
            Weight = __expf(Score - Next);
      for (int I = 0; I < D; ++I)
        Sum[I] = Sum[I] * Keep + Weight * ValueTile[K][I];
      Total = Total * Keep + Weight;
      Largest = Next;
    }
    __syncthreads();
  }
  for (int I = 0; I < D; ++I)
    Out[Me * D + I] = Sum[I] / Total;
}
