// Every loop of gpu/BitLoops.h goes; those that do more stay.
// REQUIRES: hook
// DEFINE: %{compile} = %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o -
// RUN: %{compile} | tee %t | FileCheck %s --implicit-check-not='Loop Header' && %ptxas-verify < %t
// RUN: %{compile} -DMORE -Rpass=ptx-tune 2>&1 | FileCheck %s --check-prefix=MORE --implicit-check-not='bits of a word'
#include "../gpu/BitLoops.h"

#ifndef MORE
// CHECK-LABEL: .entry clearKernel(
// CHECK: popc.b32
// CHECK-LABEL: .entry sumAllKernel(
// CHECK: popc.b32
// CHECK-LABEL: .entry leadingZerosKernel(
// CHECK: clz.b32
// CHECK-LABEL: .entry reverseKernel(
// CHECK: brev.b32
#define KERNEL(Name, ...)                                                      \
  static __device__ DEFINE_BIT_LOOP(                                           \
      Name, __VA_ARGS__) extern "C" __global__ void Name##Kernel(Wide *Word,   \
                                                                 int N) {      \
    *Word = Name(*Word, N);                                                    \
  }
BIT_LOOPS(KERNEL)
#else
// MORE-COUNT-3: Loop Header
__global__ void stores(unsigned X, unsigned *Out) {
  for (; X; X &= X - 1)
    *Out++ = X;
}
__global__ void sumsWords(unsigned X, unsigned *Out) {
  unsigned Sum = 0;
  for (; X; X >>= 1)
    Sum += X & 3;
  *Out = Sum;
}
__global__ void stopsEarly(unsigned X, unsigned *Out) {
  unsigned Count = 0;
  for (; X > 100; X &= X - 1)
    ++Count;
  *Out = Count;
}
#endif
