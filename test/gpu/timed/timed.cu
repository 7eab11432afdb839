// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Launches kernels of known length in each way that kernel-time must cope with.
// The argument names the way; check.py knows what the report must say.

#include <csignal>
#include <cstdlib>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#ifndef SCALE
#define SCALE 1
#endif

__device__ long long now() {
  long long Nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(Nanoseconds));
  return Nanoseconds;
}

__device__ void spin(int Microseconds) {
  for (long long End = now() + 1000LL * Microseconds; now() < End;) {
  }
}

__global__ void scaled() { spin(500 * SCALE); }
static __global__ void steady() { spin(500); }
__global__ void streamed() { spin(200); }
__global__ void graphed() { spin(200); }
__global__ void threaded() { spin(200); }
__global__ void extended() { spin(200); }
__global__ void cooperative() { spin(200); }
__global__ void __launch_bounds__(64) bounded() { spin(200); }
__global__ void tooWide() { spin(200); }
__global__ void endless() { spin(2000000000); }
__global__ void faulting(int *Address) { *Address = 1; }

__global__ void withStack(int Index) {
  volatile int Table[128];
  for (int I = 0; I != 128; ++I)
    Table[(I + Index) % 128] = I;
  spin(Table[Index]);
}

static void check(cudaError_t Status) {
  if (Status != cudaSuccess)
    exit(99);
}

static void runSteady(int Times) {
  for (int I = 0; I != Times; ++I)
    steady<<<2, 32>>>();
  check(cudaDeviceSynchronize());
}

static void launchInEachWay() {
  cudaStream_t Streams[2];
  for (cudaStream_t &Stream : Streams)
    check(cudaStreamCreate(&Stream));
  for (int I = 0; I != 6; ++I)
    streamed<<<dim3(3, 2), dim3(8, 4, 2), 0, Streams[I % 2]>>>();

  cudaGraph_t Graph;
  cudaGraphExec_t Ready;
  check(cudaStreamBeginCapture(Streams[0], cudaStreamCaptureModeGlobal));
  graphed<<<1, 32, 0, Streams[0]>>>();
  graphed<<<1, 32, 0, Streams[0]>>>();
  check(cudaStreamEndCapture(Streams[0], &Graph));
  check(cudaGraphInstantiate(&Ready, Graph, 0));
  for (int I = 0; I != 4; ++I)
    check(cudaGraphLaunch(Ready, Streams[0]));

  std::thread Threads[4];
  for (std::thread &Thread : Threads)
    Thread = std::thread([] {
      for (int I = 0; I != 5; ++I)
        threaded<<<1, 32, 0, cudaStreamPerThread>>>();
    });
  for (std::thread &Thread : Threads)
    Thread.join();

  cudaLaunchConfig_t Config = {};
  Config.gridDim = 1;
  Config.blockDim = 32;
  check(cudaLaunchKernelEx(&Config, extended));
  check(cudaLaunchCooperativeKernel((void *)cooperative, 1, 32, nullptr));
  withStack<<<1, 32>>>(3);
  runSteady(7);
}

static void launchWrongly() {
  bounded<<<1, 128>>>();
  tooWide<<<1, 2048>>>();
  tooWide<<<0, 32>>>();
  cudaLaunchConfig_t Config = {};
  Config.gridDim = 1;
  Config.blockDim = 2048;
  cudaLaunchKernelEx(&Config, extended);
  cudaLaunchCooperativeKernel((void *)cooperative, 1 << 20, 32, nullptr);
  runSteady(1);
}

static void launchInChildren(char *Self) {
  if (fork() == 0) {
    runSteady(1);
    _exit(0);
  }
  wait(nullptr);
  runSteady(2);
  if (fork() == 0)
    _exit(execl(Self, Self, "compare", nullptr));
  wait(nullptr);
}

int main(int Argc, char **Argv) {
  std::string Way = Argc > 1 ? Argv[1] : "";
  if (Way == "all") {
    launchInEachWay();
  } else if (Way == "refused") {
    launchWrongly();
    return 5;
  } else if (Way == "children") {
    launchInChildren(Argv[0]);
  } else if (Way == "compare") {
    for (int I = 0; I != 7; ++I)
      scaled<<<1, 32>>>();
    runSteady(7);
  } else if (Way == "long") {
    runSteady(100000);
  } else if (Way == "crash") {
    runSteady(3);
    raise(SIGSEGV);
  } else if (Way == "fault") {
    runSteady(3);
    faulting<<<1, 1>>>(nullptr);
    runSteady(1);
  } else if (Way == "endless") {
    runSteady(3);
    endless<<<1, 1>>>();
    check(cudaDeviceSynchronize());
  } else {
    return 2;
  }
}
