// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Twins that share their code must still be kernels of their own, however they
// are launched. Prints "twin 10", "twin 11" and "twin 12".

#include "Check.h"
#include <cuda.h>

__device__ int Launches;
__constant__ int Weights[4] = {1, 2, 3, 4};
extern __shared__ int Dynamic[];

__device__ __noinline__ int triangle(int N) {
  return N < 2 ? N : (N + triangle(N - 1)) % 1000;
}

template <int> __global__ void mirror(int *Out, int Add) {
  __shared__ int Tile[64];
  Tile[threadIdx.x] = int(threadIdx.x) * Weights[Add & 3];
  Dynamic[threadIdx.x] = triangle(Add);
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(&Launches, 1);
  Out[threadIdx.x] = Tile[63 - threadIdx.x] + Dynamic[63 - threadIdx.x];
}
static auto mirrored(int Add) {
  return
      [Add](int T) { return (63 - T) * (Add % 4 + 1) + Add * (Add + 1) / 2; };
}

template <int> __global__ void greet(int Number) {
  printf("twin %d\n", Number);
}

template <int> __global__ void ticket(int *Out) {
  static int Next;
  *Out = atomicAdd(&Next, 1);
}

// Double-precision constants and a jump table: a constant bank for each kernel.
template <int> __global__ void choose(int *Out, double X) {
  // NOLINTNEXTLINE(bugprone-switch-missing-default-case): all eight are there.
  switch (threadIdx.x % 8) {
#define CASE(N)                                                                \
  case N:                                                                      \
    for (int I = 0; I <= (N) + int(X); ++I)                                    \
      atomicAdd(&Out[threadIdx.x], int(X * 1.23456789 / 1.2) * (N));           \
    break;
    CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7)
  }
}

// Each waits for the other, so both must be resident at once.
template <int>
__global__ void meet(volatile int *Mine, volatile int *Theirs, int Value,
                     int *Out) {
  __shared__ volatile int Own;
  Own = Value;
  *Mine = 1;
  for (long long Start = clock64();
       !*Theirs && clock64() - Start < 1000000000;) {
  }
  *Out = Own + *Theirs;
}

#ifdef FUNCTION_POINTERS
__device__ __noinline__ int doubled(int X) { return 2 * X; }
__device__ __noinline__ int negated(int X) { return -X; }
__device__ int (*Operations[2])(int) = {doubled, negated};
template <int> __global__ void apply(int *Out) {
  Out[threadIdx.x] = Operations[threadIdx.x % 2](int(threadIdx.x));
}
#endif

static void launchEveryWay() {
  DeviceArray<int> Out(64);
  mirror<0><<<1, 64, 256>>>(Out.Data, 5);
  CHECK(holds(Out, mirrored(5)));

  CUfunction Function = nullptr;
  int Add = 6;
  void *Args[] = {&Out.Data, &Add};
  CUDA(cudaGetFuncBySymbol(&Function, reinterpret_cast<void *>(mirror<1>)));
  CUDA(
      cuLaunchKernel(Function, 1, 1, 1, 64, 1, 1, 256, nullptr, Args, nullptr));
  CHECK(holds(Out, mirrored(6)));
  CUmodule Module = nullptr;
  CUDA(cuFuncGetModule(&Module, Function));
  CUDA(cuModuleGetFunction(&Function, Module, "_Z6mirrorILi2EEvPii"));
  Add = 7;
  CUDA(
      cuLaunchKernel(Function, 1, 1, 1, 64, 1, 1, 256, nullptr, Args, nullptr));
  CHECK(holds(Out, mirrored(7)));

  cudaStream_t Stream;
  cudaGraph_t Graph;
  cudaGraphExec_t Runnable;
  CUDA(cudaStreamCreate(&Stream));
  CUDA(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  mirror<2><<<1, 64, 256, Stream>>>(Out.Data, 1);
  mirror<3><<<1, 64, 256, Stream>>>(Out.Data, 8);
  CUDA(cudaStreamEndCapture(Stream, &Graph));
  CUDA(cudaGraphInstantiate(&Runnable, Graph));
  CUDA(cudaGraphLaunch(Runnable, Stream));
  CHECK(holds(Out, mirrored(8)));

  int Count = 0;
  CUDA(cudaMemcpyFromSymbol(&Count, Launches, sizeof(Count)));
  CHECK(Count == 5);
}

static void attributesAreSeparate() {
  constexpr int Large = 64 << 10;
  DeviceArray<int> Out(64);
  CUDA(cudaFuncSetAttribute(
      mirror<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, Large));
  CUDA(cudaFuncSetAttribute(mirror<0>,
                            cudaFuncAttributeMaxDynamicSharedMemorySize, 256));
  mirror<1><<<1, 64, Large>>>(Out.Data, 2);
  CHECK(holds(Out, mirrored(2)));
  cudaFuncAttributes First, Second;
  CUDA(cudaFuncGetAttributes(&First, mirror<0>));
  CUDA(cudaFuncGetAttributes(&Second, mirror<1>));
  CHECK(First.maxDynamicSharedSizeBytes == 256 &&
        Second.maxDynamicSharedSizeBytes == Large);
  CHECK(First.numRegs == Second.numRegs && First.sharedSizeBytes == 256 &&
        Second.sharedSizeBytes == 256);
}

static void runAtOnce() {
  DeviceArray<int> Flags(2), Out(2);
  cudaStream_t Streams[2];
  cudaFuncAttributes Loaded;
  for (int I = 0; I != 2; ++I) {
    CUDA(cudaStreamCreate(&Streams[I]));
    CUDA(cudaFuncGetAttributes(&Loaded, I ? meet<1> : meet<0>));
  }
  meet<0><<<1, 1, 0, Streams[0]>>>(Flags.Data, Flags.Data + 1, 100, Out.Data);
  meet<1>
      <<<1, 1, 0, Streams[1]>>>(Flags.Data + 1, Flags.Data, 200, Out.Data + 1);
  CHECK(holds(Out, [](int I) { return 100 * I + 101; }));
}

int main(int Argc, char **) {
  launchEveryWay();
  attributesAreSeparate();
  // Any argument says that a tool runs one kernel at a time.
  if (Argc == 1)
    runAtOnce();

  DeviceArray<int> Tickets(2);
  ticket<0><<<1, 1>>>(Tickets.Data);
  ticket<1><<<1, 1>>>(Tickets.Data + 1);
  CHECK(holds(Tickets, [](int) { return 0; }));
  for (auto *Kernel : {choose<0>, choose<1>}) {
    DeviceArray<int> Out(32);
    Kernel<<<1, 32>>>(Out.Data, 1.0);
    CHECK(holds(Out, [](int T) { return T % 8 * (T % 8 + 2); }));
  }
#ifdef FUNCTION_POINTERS
  for (auto *Kernel : {apply<0>, apply<1>, apply<2>}) {
    DeviceArray<int> Out(32);
    Kernel<<<1, 32>>>(Out.Data);
    CHECK(holds(Out, [](int T) { return T % 2 ? -T : 2 * T; }));
  }
#endif
  int Number = 10;
  for (auto *Kernel : {greet<0>, greet<1>, greet<2>})
    Kernel<<<1, 1>>>(Number++);
  CUDA(cudaDeviceSynchronize());
}
