// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One of four files that have the same kernels, by -DPART=0 to 3. All that
// they print must be the same after link-once as after a plain link.

#include "Check.h"
#include <cassert>
#include <cooperative_groups.h>
#include <cstring>
#include <unistd.h>

#define JOIN_WORDS(A, B) A##B
#define JOIN(A, B) JOIN_WORDS(A, B)
#define OWN(Name) JOIN(Name, PART)

template <int Size> __global__ void __launch_bounds__(Size) scan(float *Data) {
  __shared__ float Sums[Size];
  Sums[threadIdx.x] = Data[threadIdx.x];
#pragma unroll
  for (unsigned Step = 1; Step < Size; Step *= 2) {
    __syncthreads();
    float Left = threadIdx.x >= Step ? Sums[threadIdx.x - Step] : 0;
    __syncthreads();
    Sums[threadIdx.x] += Left;
  }
  Data[threadIdx.x] = Sums[threadIdx.x];
}

template <class T> __device__ __noinline__ T pick(const T *Values, unsigned I) {
  return Values[I % 24] / Values[I % 7];
}

// It has a stack, a callee, a table of jumps and dynamic shared memory.
template <class T> __global__ void branches(float *Data) {
  extern __shared__ float Staged[];
  T Local[24];
  for (int I = 0; I != 24; ++I)
    Local[I] = Data[I] + 1;
  Staged[threadIdx.x] = pick(Local, threadIdx.x);
  __syncthreads();
  T Value = Staged[63 - threadIdx.x];
  switch (threadIdx.x % 7) {
  case 0:
    Value *= Local[3];
    break;
  case 1:
    Value /= Local[5];
    break;
  case 2:
    Value = pick(Local, 9);
    break;
  case 3:
    Data[100 + threadIdx.x] = 4;
    break;
  case 4:
    Value -= Data[99];
    break;
  default:
    Value += 1.2345678912;
  }
  Data[threadIdx.x] = Value;
}

// The same code under another name in each file.
template <int Tag> __global__ void renamed(float *Data) {
  float Value = Data[threadIdx.x];
#pragma unroll
  for (int I = 1; I != 12; ++I)
    Value = Value / Data[64 + I] + float(I);
  Data[threadIdx.x] = Value;
}

// Twins that call nothing, even in relocatable code.
template <int Tag> __global__ void tagged(float *Data) {
  Data[threadIdx.x] = Data[threadIdx.x] * Data[70] + Data[80];
}

template <int Rounds> __global__ void together(float *Data) {
#pragma unroll
  for (int I = 0; I != Rounds; ++I) {
    float Value = Data[(blockIdx.x + 1) % gridDim.x * 64 + threadIdx.x];
    cooperative_groups::this_grid().sync();
    Data[blockIdx.x * 64 + threadIdx.x] = Value + 1;
    cooperative_groups::this_grid().sync();
  }
}

// These bring strings and tables with them. Each file has its own stubs, so
// that a launch shows what became of its copy.
static __device__ int Primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
static __global__ void reports(float *Data) {
  double Value = sin(Data[threadIdx.x] * 1e9) * Primes[threadIdx.x % 8];
  if (threadIdx.x == 3)
    printf("%s %.12g\n", Value < 0 ? "below" : "above", Value);
  Data[threadIdx.x] = float(Value);
}
static __global__ void checks(float *Data) {
  assert(threadIdx.x != 5 || Data[0] > 0);
#pragma unroll
  for (int I = 1; I != 12; ++I)
    Data[threadIdx.x] /= Data[64 + I];
}

// Equal code, but each file means its own variable. The last two files have
// none, so nothing is left in one of them.
#if PART < 2
// With clang, static variables do not survive a device link.
#ifdef __CLANG_RDC__
#define Counter OWN(Counter)
#define Factors OWN(Factors)
#define PRIVATE
#else
#define PRIVATE static
#endif
PRIVATE __device__ float Counter = 10 * PART + 1;
PRIVATE __constant__ float Factors[2] = {PART + 2, PART + 3};
static __global__ void count(float *Data) { Data[threadIdx.x] += Counter; }
static __global__ void scale(float *Data) {
  Data[threadIdx.x] *= Factors[threadIdx.x % 2];
}
static __global__ void pointAtFactors(float *Data) {
  const float *volatile Generic = Factors;
  Data[threadIdx.x] -= Generic[1];
}
static __global__ void greet(float *Data) {
  if (threadIdx.x == 0)
    printf("greeting %g\n", Data[1]);
}
#endif

using Kernel = void (*)(float *);
static const Kernel Kernels[] = {
    scan<64>,
    branches<float>,
    branches<double>,
    renamed<PART>,
    renamed<10 + PART>,
    tagged<PART>,
    reports,
    checks,
#if PART % 2
    scan<128>,
#endif
#if PART < 2
    count,
    scale,
    pointAtFactors,
    greet,
#endif
};
constexpr int StagedBytes = 64 * sizeof(float);

static void launchInGraph(Kernel Function, float *Data) {
  cudaGraph_t Graph;
  cudaGraphNode_t Node;
  cudaGraphExec_t Ready;
  void *Arguments[] = {static_cast<void *>(&Data)};
  cudaKernelNodeParams Launch{reinterpret_cast<void *>(Function),
                              1,
                              64,
                              StagedBytes,
                              Arguments,
                              nullptr};
  CUDA(cudaGraphCreate(&Graph, 0));
  CUDA(cudaGraphAddKernelNode(&Node, Graph, nullptr, 0, &Launch));
  CUDA(cudaGraphInstantiate(&Ready, Graph, 0));
  CUDA(cudaGraphLaunch(Ready, nullptr));
  CUDA(cudaDeviceSynchronize());
  CUDA(cudaGraphExecDestroy(Ready));
  CUDA(cudaGraphDestroy(Graph));
}

void OWN(setAttributes)() {
  for (Kernel Function : Kernels)
    CUDA(cudaFuncSetAttribute(Function,
                              cudaFuncAttributeMaxDynamicSharedMemorySize,
                              (60 + PART) << 10));
}

void OWN(launchAll)() {
#if PART < 2
  float Start = 0;
  CUDA(cudaMemcpyFromSymbol(&Start, Counter, sizeof(Start)));
  ++Start;
  CUDA(cudaMemcpyToSymbol(Counter, &Start, sizeof(Start)));
#endif
  std::vector<float> Input = randomValues<float>(256, 50);
  for (float &Value : Input)
    ++Value;
  for (Kernel Function : Kernels) {
    cudaFuncAttributes Has;
    const char *Name = nullptr;
    CUDA(cudaFuncGetAttributes(&Has, Function));
    CUDA(cudaFuncGetName(&Name, reinterpret_cast<const void *>(Function)));
    // Files may share the stub of a template's instance, and the runtime then
    // takes the code of any of them, anew in each run.
    if (std::strstr(Name, "scan") || std::strstr(Name, "branches"))
      Has.constSizeBytes = 0;
    std::printf("%d: %d registers, %d threads, %zu + %d shared, %zu local, %zu "
                "constant\n",
                PART, Has.numRegs, Has.maxThreadsPerBlock, Has.sharedSizeBytes,
                Has.maxDynamicSharedSizeBytes, Has.localSizeBytes,
                Has.constSizeBytes);
    DeviceArray<float> Data(Input);
    if (Has.maxThreadsPerBlock == 128)
      Function<<<1, 128>>>(Data.Data);
    else {
      Function<<<1, 64, StagedBytes>>>(Data.Data);
      launchInGraph(Function, Data.Data);
    }
    printDigest(Name, Data.read());
  }
  DeviceArray<float> Data(Input);
  void *Arguments[] = {static_cast<void *>(&Data.Data)};
  CUDA(cudaLaunchCooperativeKernel(together<4>, 4, 64, Arguments));
  printDigest("together", Data.read());
}

// With "assert" the assertion fails, and with "address" a load does.
void OWN(fail)(const char *How) {
  DeviceArray<float> Data(std::strcmp(How, "assert") ? std::vector<float>{1}
                                                     : std::vector<float>(128));
  std::fflush(stdout);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  checks<<<1, 64>>>(Data.Data);
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

#if PART == 0
void fail3(const char *How);
void setAttributes1(), setAttributes2(), setAttributes3();
void launchAll1(), launchAll2(), launchAll3();

extern "C" void run() {
  for (int Round = 0; Round != 2; ++Round) {
    setAttributes0();
    setAttributes1();
    setAttributes2();
    setAttributes3();
    launchAll2();
    launchAll3();
    launchAll0();
    launchAll1();
    CUDA(cudaDeviceReset());
  }
}

int main(int Argc, char **Argv) { Argc > 1 ? fail3(Argv[1]) : run(); }
#endif
