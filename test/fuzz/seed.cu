// Twins with callees, globals, shared memory and printf: the fuzzers' first
// input.
#include <cstdio>

__device__ int Counter;
__constant__ int Table[4] = {1, 2, 3, 4};

template <int N> __device__ __noinline__ int square(int X) {
  return X * X + Counter;
}

template <int N> __global__ void kernel(int *Out) {
  __shared__ int Tile[32];
  Tile[threadIdx.x] = square<N>(*Out) + Table[Out[1]];
  __syncthreads();
  printf("%d\n", Tile[31 - threadIdx.x]);
}
template __global__ void kernel<0>(int *);
template __global__ void kernel<1>(int *);
