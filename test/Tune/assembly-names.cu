// Assembly with a label outside braces is neither unrolled nor inlined twice.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O3 --offload-arch=sm_90 --cuda-device-only -S %s -o %t -Rpass=ptx-tune
// RUN: %{compile} 2>&1 | not grep -e inlined -e unrolled && %ptxas-verify < %t
// RUN: %{compile} '-DOPEN="{"' '-DCLOSE="}"' 2>&1 | FileCheck %s && %ptxas-verify < %t
// CHECK-DAG: inlined 'large
// CHECK-DAG: unrolled all 7 rounds
#ifndef OPEN
#define OPEN ""
#define CLOSE ""
#endif
#define FOUR(X) X X X X
#define WORK FOUR(FOUR(N = P[N & 63] * 3 + N; P[N & 31] = N;))

__device__ __forceinline__ void wait(int *Flag) {
  asm volatile(OPEN ".reg .pred busy; .reg .b32 seen;\n"
                    "AGAIN: ld.volatile.u32 seen, [%0];"
                    "setp.eq.u32 busy, seen, 0; @busy bra AGAIN;" CLOSE
               :
               : "l"(Flag)
               : "memory");
}

__device__ int large(int *P, int N) {
  wait(P);
  FOUR(FOUR(WORK))
  return N;
}

__global__ void __launch_bounds__(64) twice(int *P) {
  P[0] = large(P, 1) + large(P + 64, 2);
}

__global__ void __launch_bounds__(64) repeated(int *P, int N) {
  for (int I = 0; I < 7; ++I) {
    wait(P + 99 + I);
    WORK
  }
}
