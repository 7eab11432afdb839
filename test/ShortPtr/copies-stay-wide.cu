// A kernel that only copies to shared memory in loops keeps 64-bit pointers,
// unless the spaces are named. One with a loop on shared memory alone does not.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O3 --offload-arch=sm_90 --cuda-device-only -S %s -o %t -Rpass-missed=ptx-short
// RUN: %{compile} 2>&1 | FileCheck %s --implicit-check-not=remark: && %ptxas-verify < %t
// RUN: FileCheck %s --check-prefix=PTX < %t
// RUN: %{compile} -mllvm '-ptx-passes=ptx-short-ptr<shared>' && not grep 'shared.*\[%%rd' %t
// CHECK: remark: 'copies' keeps 64-bit pointers
// PTX-LABEL: .entry copies
// PTX: st.shared.{{.*}} [%rd
// PTX-LABEL: .entry sums
// PTX: st.shared.{{.*}} [%r{{[0-9]}}
extern __shared__ float Tile[];

__device__ void fill(const float *In, int N) {
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Tile[I] = In[I];
  __syncthreads();
}

extern "C" __global__ void copies(const float *In, float *Out, int N) {
  fill(In, N);
  Out[threadIdx.x] = Tile[N - 1 - threadIdx.x];
}

extern "C" __global__ void sums(const float *In, float *Out, int N) {
  fill(In, N);
  float Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += Tile[I];
  Out[threadIdx.x] = Sum;
}
