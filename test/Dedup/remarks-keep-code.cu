// Asking for remarks gives the IR locations, and must not change the PTX.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O2 --offload-arch=sm_80 --cuda-device-only -S %s
// RUN: for passes in ptx-default 'ptx-default<fold>'; do \
// RUN:   %{compile} -mllvm -ptx-passes=$passes -o %t.plain && \
// RUN:   %{compile} -mllvm -ptx-passes=$passes -Rpass=ptx- -Rpass-missed=ptx- -o %t.remarks && \
// RUN:   cmp %t.plain %t.remarks || exit 1; done
// RUN: grep '\.entry' %t.remarks | count 1
//
// Line info that was asked for does keep them apart.
// RUN: %{compile} -mllvm '-ptx-passes=ptx-default<fold>' -gline-tables-only -o - | grep '\.entry' | count 2

static __device__ __noinline__ int half(int X) { return X / 2; }
static __device__ __noinline__ int halve(int X) { return X / 2; }

__global__ void first(int *P, int N) {
  for (int I = 0; I < N; ++I)
    P[I] = half(P[I]);
}
__global__ void second(int *P, int N) {
  for (int I = 0; I < N; ++I)
    P[I] = halve(P[I]);
}
