// Under clang each twin keeps its entry and its own shared array, with no call.
// REQUIRES: hook
// DEFINE: %{device} = %clang --offload-arch=sm_90 --cuda-device-only -Rpass=ptx-dedup -Rpass-missed=ptx-dedup %s
// RUN: %{device} -O3 -S -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark:
// RUN: FileCheck %s < %t.ptx && %ptxas-verify < %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin && kernel-dups %t.cubin | FileCheck %s --check-prefix=SASS
// REMARK-DAG: remark: 'void counts<1>(int*)' has the instructions of 'void counts<0>(int*)' but stays apart: one uses 'void counts<1>(int*)::Next' where
// REMARK-DAG: remark: 'void asserts<1>(int*)' has the instructions of 'void asserts<0>(int*)' but stays apart: their constants
// REMARK-DAG: remark: 'void mirror<long long>(long long*)' is a twin of 'void mirror<long>(long*)'
// SASS: 2 identical kernels
// SASS-DAG: void mirror<long>(long*)
// SASS-DAG: void mirror<long long>(long long*)
//
// Line info is no obstacle; full debug info is. IR keeps every body.
// RUN: %{device} -O3 -g -S -o %t.ptx 2>&1 | grep 'is a twin of' && %ptxas-verify < %t.ptx
// RUN: %{device} -O0 -g -S -o %t.ptx 2>&1 | FileCheck %s --check-prefix=DEBUG --implicit-check-not='is a twin'
// RUN: %{device} -O3 -S -emit-llvm -o - | grep 'call void @llvm.nvvm.barrier' | count 2
// DEBUG: it has full debug info
#include <cassert>

// CHECK-LABEL: .entry _Z6mirrorIlEvPT_(
// CHECK: mov.b32 {{.*}}, _ZZ6mirrorIlEvPT_E4Tile;
// CHECK-LABEL: .entry _Z6mirrorIxEvPT_(
// CHECK-NOT: call
// CHECK: [_Z6mirrorIxEvPT__param_0]
// CHECK: mov.b32 {{.*}}, _ZZ6mirrorIxEvPT_E4Tile;
template <class T> __global__ void mirror(T *Out) {
  __shared__ T Tile[32];
  Tile[threadIdx.x] = Out[threadIdx.x];
  __syncthreads();
  Out[threadIdx.x] = Tile[31 - threadIdx.x];
}
template __global__ void mirror(long *);
template __global__ void mirror(long long *);

template <int> __global__ void counts(int *Out) {
  static int Next;
  *Out = atomicAdd(&Next, 1);
}
template <int N> __global__ void asserts(int *Out) { assert(*Out); }
template <int N> __global__ void __launch_bounds__(64 << N) bounded(int *Out) {
  *Out = 1;
}

void (*Kernels[])(int *) = {counts<0>,  counts<1>,  asserts<0>,
                            asserts<1>, bounded<0>, bounded<1>};
