// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Two halves of a program, each from nvcc or from nvcc-clang. They share
// kernels, templates and lambdas, and under -rdc device code and variables too.

#include "Check.h"
#include <cuda/barrier>
#include <cuda_fp16.h>

namespace v2 {
__global__ void fill(int *Out, int Value);
} // namespace v2
extern "C" __global__ void increment(int *Out);
int otherHalf();

template <class Fn> __global__ void apply(int *Out, Fn Compute) {
  Out[threadIdx.x] = Compute(int(threadIdx.x));
}

template <int Step> __global__ void count(int *Out) {
  Out[threadIdx.x] = Step * int(threadIdx.x);
}

// The compilers number these lambdas, and order their captures, differently.
inline int sharedByBoth(char Small, long Large) {
  static int Calls;
  DeviceArray<int> Out(32);
  auto Expected = [&](int I) { return I * Small + Large; };
  apply<<<1, 32>>>(Out.Data, [=] __device__(int I) { return I + Small; });
  CHECK(holds(Out, [&](int I) { return I + Small; }));
  apply<<<1, 32>>>(Out.Data,
                   [=] __device__(int I) { return int(Large) + I * Small; });
  CHECK(holds(Out, Expected));
  count<3><<<1, 32>>>(Out.Data);
  CHECK(holds(Out, [](int I) { return 3 * I; }));
  return ++Calls;
}

struct Owner {
  __device__ explicit Owner(int *Count) : Count(Count) {}
  __device__ Owner(Owner &&Other) noexcept : Count(Other.Count) {
    Other.Count = nullptr;
  }
  __device__ ~Owner() {
    if (Count)
      ++*Count;
  }
  int *Count;
};
inline __device__ __noinline__ void consume(Owner Given) {
  Owner Taken(static_cast<Owner &&>(Given));
}

#ifdef __CUDACC_RDC__
struct Empty {};
struct Mixed {
  char Tag;
  double Weight;
};
struct Shape {
  __device__ virtual int sides() const { return 0; }
};
struct Square : Shape {
  __device__ int sides() const override;
};
__device__ Mixed combine(Empty, bool Negate, short Small, __half Half,
                         float4 Vector, Mixed Old);
__device__ int sidesOf(const Shape &Any);
extern __managed__ int Total;
extern __constant__ int Table[2];
extern __device__ const int Steps[2];
__device__ float secondOf(__half2 Pair);
#endif

#if HALF == 0

__global__ void v2::fill(int *Out, int Value) { Out[threadIdx.x] = Value; }
extern "C" __global__ void increment(int *Out) { ++Out[threadIdx.x]; }
int otherHalf() { return sharedByBoth(2, 100); }

#ifdef __CUDACC_RDC__
__managed__ int Total = 40;
__constant__ int Table[2] = {5, 6};
__device__ const int Steps[2] = {1, 2};
__device__ float secondOf(__half2 Pair) { return __high2float(Pair); }
__device__ int Square::sides() const { return 4; }
__device__ int sidesOf(const Shape &Any) { return Any.sides(); }
__device__ Mixed combine(Empty, bool Negate, short Small, __half Half,
                         float4 Vector, Mixed Old) {
  double Sum = float(Small) + float(Half) + Vector.w + Old.Weight;
  return {char(Old.Tag + 1), Negate ? -Sum : Sum};
}
#endif

#else

static __managed__ int Own[2] = {7, 8};

__global__ void meet(int *Out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> Barrier;
  __shared__ int Tile[64];
  if (threadIdx.x == 0)
    init(&Barrier, blockDim.x);
  __syncthreads();
  Tile[threadIdx.x] = int(threadIdx.x) + Own[0];
  Barrier.arrive_and_wait();
  Out[threadIdx.x] = Tile[63 - threadIdx.x];
  Own[1] = 9;
}

// nvcc's code reads the float back, and programs rely on that.
__global__ void overwrite(float *AsFloat, int *AsInt) {
  *AsFloat = 1;
  *AsInt = 0;
  AsInt[1] = int(*AsFloat);
}

__device__ const int Primes[2] = {2, 3};
__global__ void release(int *Out) { consume(Owner(Out)); }

#ifdef __CUDACC_RDC__
__global__ void child(int *Out) { Out[5] = 77; }

__global__ void callAcross(int *Out) {
  Mixed New = combine({}, true, -3, __half(2.0F), {0, 0, 0, 10}, {'a', 1});
  Out[0] = New.Tag;
  Out[1] = int(New.Weight);
  Out[2] = sidesOf(Square());
  Out[3] = int(secondOf(__half2(__half(1.0F), __half(2.0F))));
  Out[4] = Steps[1];
  void *Heap = nullptr;
  Out[6] = cudaMalloc(&Heap, 8) == cudaSuccess && cudaFree(Heap) == cudaSuccess;
  child<<<1, 1>>>(Out);
  Total += Table[1];
}

static void checkRelocatable() {
  DeviceArray<int> Out(7);
  CHECK(Total++ == 40);
  callAcross<<<1, 1>>>(Out.Data);
  CHECK(Out.read() == std::vector<int>{'b', -10, 4, 2, 2, 77, 1});
  CHECK(Total == 47);
}
#endif

int main() {
  CHECK(Own[0]++ == 7);
  DeviceArray<int> Out(64);
  meet<<<1, 64>>>(Out.Data);
  CHECK(holds(Out, [](int I) { return 63 - I + 8; }));
  CHECK(Own[1] == 9);

  v2::fill<<<1, 64>>>(Out.Data, 5);
  increment<<<1, 64>>>(Out.Data);
  CHECK(holds(Out, [](int) { return 6; }));
  overwrite<<<1, 1>>>(reinterpret_cast<float *>(Out.Data), Out.Data);
  CHECK(Out.read()[1] == 0);

  release<<<1, 1>>>(Out.Data + 1);
  CHECK(Out.read()[1] == 1);
  int Copied[2];
  CUDA(cudaMemcpyFromSymbol(Copied, Primes, sizeof(Copied)));
  CHECK(Copied[1] == 3);

  CHECK(otherHalf() == 1);
  CHECK(sharedByBoth(3, 200) == 2);
#ifdef __CUDACC_RDC__
  checkRelocatable();
#endif
}

#endif
