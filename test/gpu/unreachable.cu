// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Paths that never return, beside a barrier: those not taken change nothing,
// and the one chosen by the argument ("assert" or "trap") stops the kernel.

#include "Check.h"
#include <cassert>
#include <string>

[[noreturn]] __device__ __noinline__ int giveUp() { __builtin_trap(); }

__global__ void reverse(int *Out, int Fail) {
  __shared__ int Tile[64];
  int Value;
  switch (threadIdx.x % 3) {
  case 0:
    Value = int(threadIdx.x);
    break;
  case 1:
    Value = 2 * int(threadIdx.x);
    break;
  case 2:
    Value = -int(threadIdx.x);
    break;
  default:
    __builtin_unreachable();
  }
  assert(Fail != 1 || threadIdx.x != 5);
  if (Fail == 2 && threadIdx.x == 7)
    Value = giveUp();
  Tile[threadIdx.x] = Value;
  __syncthreads();
  Out[threadIdx.x] = Tile[63 - threadIdx.x];
}

int main(int Argc, char **Argv) {
  DeviceArray<int> Out(64);
  reverse<<<1, 64>>>(Out.Data, 0);
  CHECK(holds(Out, [](int T) {
    return (63 - T) * ((63 - T) % 3 == 2 ? -1 : (63 - T) % 3 + 1);
  }));
  if (Argc == 1)
    return 0;
  bool Asserts = Argv[1] == std::string("assert");
  reverse<<<1, 64>>>(Out.Data, Asserts ? 1 : 2);
  CHECK(cudaDeviceSynchronize() ==
        (Asserts ? cudaErrorAssert : cudaErrorLaunchFailure));
}
