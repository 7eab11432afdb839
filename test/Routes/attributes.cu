// CUDA's attributes take effect as with nvcc, or are an error.
// DEFINE: %{header} = -include %root/include/nvptx-passes/nvcc-dialect.h
// DEFINE: %{device} = --offload-arch=sm_90 --cuda-device-only -Wall -Wextra -Werror -Wno-unused-command-line-argument -S %s -o -
// RUN: %clang %{header} %{device} -O2 | tee %t.ptx | FileCheck %s --implicit-check-not=plugin && %ptxas-verify < %t.ptx
// RUN: %clang %{header} %{device} -O0 | FileCheck %s --implicit-check-not=plugin
// RUN: %stock-clang %{header} --offload-arch=sm_90 --cuda-host-only -Wall -Werror -Wno-ignored-attributes -Wno-unused-command-line-argument -c %s -o %t.o
//
// llc applies what a clang without the plugin has left, and a stock one fails.
// RUN: %stock-clang %{header} %{device} -O2 -emit-llvm > %t.ll
// RUN: grep grid_constant %t.ll
// RUN: %llc -mcpu=sm_90 -mattr=+ptx80 %t.ll -o - | FileCheck %s
// RUN: not llc -mcpu=sm_90 -mattr=+ptx80 %t.ll -o /dev/null 2>&1 | grep "need the plugin"
//
// RUN: not %clang %{header} %{device} -DMISUSED 2>&1 | FileCheck %s --check-prefix=MISUSED
// RUN: not %clang %{header} %{device} -DMISSING 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not %clang %{header} --offload-arch=sm_80 --cuda-device-only -S %s -o - 2>&1 | grep "__cluster_dims__ needs sm_90"

#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry paired(
// CHECK:      .explicitcluster
// CHECK-NEXT: .reqnctapercluster 2, 1, 1
KERNEL __cluster_dims__(2) paired(int *Out);
KERNEL paired(int *Out) { *Out = 1; }

// The same body, which must not share the header of the others.
// CHECK-LABEL: .entry plain(
// CHECK-NOT: {{cluster|maxnreg}}
KERNEL plain(int *Out) { *Out = 1; }

// CHECK-LABEL: .entry sizedAtLaunch(
// CHECK:      .explicitcluster
// CHECK-NEXT: {
KERNEL __cluster_dims__() sizedAtLaunch(int *Out) { *Out = 1; }

// CHECK-LABEL: .entry capped(
// CHECK: .maxnreg 40
KERNEL __maxnreg__(40) capped(int *Out);
KERNEL __maxnreg__(40) capped(int *Out) { *Out = 1; }

// With 200 registers, this block could not be launched.
// CHECK-LABEL: .entry bounded(
// CHECK-DAG: .maxntid 1024
// CHECK-DAG: .maxnreg 64
KERNEL __launch_bounds__(1024) __maxnreg__(200) bounded(int *Out) { *Out = 1; }

// CHECK-LABEL: .entry ranked(
// CHECK: .maxclusterrank 4
KERNEL __launch_bounds__(128, 2, 4) ranked(int *Out) { *Out = 1; }

template <int A, int B> struct Product {
  constexpr operator int() const { return A * B; }
};
template <int N>
__global__ void __cluster_dims__(N, Product<N, 2>()) __maxnreg__(N * 32)
    dependent(int *Out) {
  *Out = 1;
}
// CHECK-LABEL: .entry _Z9dependentILi1EEvPi(
// CHECK-DAG: .reqnctapercluster 1, 2, 1
// CHECK-DAG: .maxnreg 32
template __global__ void dependent<1>(int *);
// CHECK-LABEL: .entry _Z9dependentILi2EEvPi(
// CHECK-DAG: .reqnctapercluster 2, 4, 1
// CHECK-DAG: .maxnreg 64
template __global__ void dependent<2>(int *);

struct Table {
  int Entries[20];
};
KERNEL constant(const __grid_constant__ Table In, int *Out) {
  *Out = In.Entries[*Out];
}

#ifdef MISUSED
// MISUSED: attributes.cu:[[@LINE+1]]:{{.*}} __maxnreg__ is only allowed on a __global__ function
__device__ void __maxnreg__(40) helper() {}
// MISUSED: attributes.cu:[[@LINE+1]]:{{.*}} __cluster_dims__ takes positive integers
KERNEL __cluster_dims__(2, 0) empty() {}
// MISUSED: attributes.cu:[[@LINE+1]]:{{.*}} __maxnreg__ is given twice
KERNEL __maxnreg__(40) __maxnreg__(48) twice() {}
#endif

#ifdef MISSING
// MISSING: attributes.cu:[[@LINE+1]]:{{.*}} error: clang has no __block_size__
KERNEL __block_size__((64, 1, 1)) sized() {}
__device__ __managed__ int Count;
// MISSING: attributes.cu:[[@LINE+1]]:{{.*}} error: 'Count' is unavailable: __managed__ needs nvcc-clang
int count() { return Count; }
#endif
