// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An object that a callee moves from is not destroyed a second time. A plain
// struct is still copied, and so is a kernel's argument.
// clang-format off
// REQUIRES: front-end
// RUN: compile() { %clang -O3 --offload-arch=sm_80 --cuda-device-only -S %s -o - "$@"; }
// RUN: compile | FileCheck %s --implicit-check-not=nvptx_passes
// RUN: compile -mllvm '-ptx-passes=ptx-default<no-class-arguments>' | FileCheck %s --check-prefix=STOCK --implicit-check-not=nvptx_passes
// RUN: compile -fgpu-rdc | grep -F '_Z7pointed5OwnerIiE_param_0[8]'
// clang-format on

template <class T> struct Owner {
  __device__ explicit Owner(T *Count) : Count(Count) {}
  __device__ Owner(Owner &&Other) noexcept : Count(Other.Count) {
    Other.Count = nullptr;
  }
  __device__ ~Owner() {
    if (Count)
      atomicAdd(Count, 1);
  }
  T *Count;
};
template <> struct Owner<char> {
  char *Count;
};

static __device__ void consume(Owner<int> Given) {
  Owner<int> Taken(static_cast<Owner<int> &&>(Given));
}

// CHECK:      .func _Z7pointed5OwnerIiE(
// CHECK-NEXT: .param .b64
__device__ void pointed(Owner<int> Given) { *Given.Count = 1; }
// CHECK:      .func _Z6copied5OwnerIcE(
// CHECK-NEXT: .param .align 8 .b8
__device__ void copied(Owner<char> Given) { *Given.Count = 1; }

// CHECK-LABEL: .entry once(
// CHECK:       atom
// CHECK-NOT:   atom
// STOCK-LABEL: .entry once(
// STOCK-COUNT-2: atom
extern "C" __global__ void once(int *Count) { consume(Owner<int>(Count)); }

// CHECK-LABEL: .entry launched(
// CHECK-NEXT:  .param .align 8 .b8
extern "C" __global__ void launched(Owner<int> Given) { *Given.Count = 1; }
