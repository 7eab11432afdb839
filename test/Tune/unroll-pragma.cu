// A loop with an unrolling pragma is not unrolled further, even if it looks
// like one that LLVM has unrolled. Without the pragma the array moves to
// registers.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O3 --offload-arch=sm_90 --cuda-device-only -S %s -o - -Rpass-missed=ptx-tune
// RUN: %{compile} '-DPRAGMA=_Pragma("unroll 1")' 2>&1 | FileCheck %s
// RUN: %{compile} '-DPRAGMA=_Pragma("unroll 2")' 2>&1 | FileCheck %s
// RUN: %{compile} 2>&1 | not grep __local_depot
// CHECK: a loop over it must not be unrolled
// CHECK: __local_depot
#ifndef PRAGMA
#define PRAGMA
#endif

__global__ void __launch_bounds__(64) k(const float2 *In, float *Out) {
  float2 Pairs[30];
  PRAGMA
  for (int I = 0; I != 30; ++I) {
    Pairs[I].x = In[I * 64 + threadIdx.x].x * 3;
    Pairs[I].y = In[I * 64 + threadIdx.x].y * 5;
  }
  __syncthreads();
  PRAGMA
  for (int I = 0; I != 30; ++I) {
    Out[I * 128 + threadIdx.x] = Pairs[29 - I].x;
    Out[I * 128 + 64 + threadIdx.x] = Pairs[29 - I].y;
  }
}
