// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Legacy votes and shuffles where the warp is not whole. Each ballot must see
// the lanes that ran in lockstep at that point before Volta.

#include "Check.h"

// Lanes that take this way arrive late, so that a missing rejoin shows.
static __device__ __noinline__ void dawdle(unsigned *Out) {
  for (int I = 0; I != 20; ++I)
    __nanosleep(100 + *static_cast<volatile unsigned *>(Out) % 2);
}
static __device__ __noinline__ unsigned together() { return __ballot(1); }

__global__ void whole(unsigned *Out, int) { Out[threadIdx.x] = __ballot(1); }

__global__ void afterExit(unsigned *Out, int Count) {
  if (int(threadIdx.x) >= Count)
    return;
  Out[threadIdx.x] = __ballot(1);
}

__global__ void inBranches(unsigned *Out, int) {
  if (threadIdx.x % 2) {
    dawdle(Out);
    Out[threadIdx.x] = __ballot(1);
  } else {
    Out[threadIdx.x] = ~together();
  }
}

__global__ void rejoined(unsigned *Out, int) {
  if (threadIdx.x % 4 == 0)
    dawdle(Out);
  Out[threadIdx.x] = together();
}

__global__ void rejoinedWithoutLeavers(unsigned *Out, int Count) {
  if (threadIdx.x % 2) {
    if (int(threadIdx.x) >= Count)
      return;
    dawdle(Out);
  }
  Out[threadIdx.x] = __ballot(1);
}

__global__ void inLoop(unsigned *Out, int) {
  unsigned Last = 0;
  for (unsigned Round = 0; Round <= threadIdx.x / 8; ++Round) {
    if (threadIdx.x % 2)
      dawdle(Out);
    Last = __ballot(1);
  }
  Out[threadIdx.x] = Last ^ ~__ballot(1);
}

__global__ void inSwitch(unsigned *Out, int) {
  unsigned Mine;
  switch (threadIdx.x % 4) {
  case 0:
    Mine = __ballot(1);
    break;
  case 1:
    Mine = together() + 1;
    break;
  default:
    dawdle(Out);
    Mine = __ballot(1) + 2;
  }
  Out[threadIdx.x] = __all(Mine != 0) && __any(threadIdx.x == 3) ? Mine : 0;
}

// The scan step of old libraries, and a vote that only some lanes execute.
__global__ void inAssembly(unsigned *Out, int) {
  unsigned Sum = 1, Low = 0;
  if (threadIdx.x % 2)
    dawdle(Out);
  for (int Distance = 1; Distance < 32; Distance *= 2)
    asm volatile("{ .reg .u32 t; .reg .pred p; shfl.up.b32 t|p, %0, %1, 0; @p "
                 "add.u32 %0, t, %0; }"
                 : "+r"(Sum)
                 : "r"(Distance));
  asm volatile(
      "{ .reg .pred p; setp.lt.u32 p, %1, 4; @p vote.ballot.b32 %0, p; }"
      : "+r"(Low)
      : "r"(threadIdx.x));
  Out[threadIdx.x] = 100 * Low + Sum;
}

template <class Fn>
bool gives(void (*Kernel)(unsigned *, int), int Threads, Fn Expected) {
  DeviceArray<unsigned> Out(Threads);
  Kernel<<<1, Threads>>>(Out.Data, 20);
  return holds(Out, Expected);
}

int main() {
  CHECK(gives(whole, 40, [](int T) { return T < 32 ? ~0U : 0xffU; }));
  CHECK(gives(afterExit, 32, [](int T) { return T < 20 ? 0xfffffU : 0; }));
  CHECK(gives(inBranches, 32, [](int) { return 0xaaaaaaaaU; }));
  CHECK(gives(rejoined, 32, [](int) { return ~0U; }));
  CHECK(gives(rejoined, 19, [](int) { return 0x7ffffU; }));
  CHECK(gives(rejoinedWithoutLeavers, 32,
              [](int T) { return T % 2 && T >= 20 ? 0 : 0x555fffffU; }));
  CHECK(gives(inLoop, 32, [](int T) { return ~0U << (T / 8 * 8); }));
  CHECK(gives(inSwitch, 32, [](int T) {
    return T % 4 == 0 ? 0x11111111U : T % 4 == 1 ? 0x22222223U : 0xccccccceU;
  }));
  CHECK(
      gives(inAssembly, 32, [](int T) { return (T < 4 ? 1500 : 0) + T + 1; }));
}
