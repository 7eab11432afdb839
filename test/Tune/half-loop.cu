// A loop of __half arithmetic is unrolled; one with a shuffle is not.
// REQUIRES: hook
// RUN: %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o - | tee %t | FileCheck %s %majors && %ptxas-verify < %t
#include <cuda_fp16.h>

// CHECK-LABEL: .entry alone(
// CHECK-COUNT-4: fma.rn.f16
extern "C" __global__ void alone(__half *Values, int Count) {
  __half Sum = Values[0];
#pragma unroll 4
  for (int I = 0; I < Count; ++I)
    Sum = __hfma(Sum, Sum, Values[I]);
  Values[0] = Sum;
}

// CHECK-LABEL: .entry together(
// CHECK: shfl.sync
// BEFORE23-NOT: shfl.sync
extern "C" __global__ void together(__half *Values, int Count) {
  __half Sum = Values[0];
  for (int I = 0; I < Count; ++I)
    Sum = __hfma(Sum, __shfl_xor_sync(~0U, Sum, 1), Values[I]);
  Values[0] = Sum;
}
