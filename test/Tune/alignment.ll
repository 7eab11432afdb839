; A variable is aligned further, unless that could add padding to shared memory.
; RUN: %opt -S -passes='ptx-tune<alignment>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"

; CHECK: @alone = {{.*}} align 16
; CHECK: @beside = {{.*}} align 4
; CHECK: %bytes = alloca [64 x i8], align 16
@alone = internal addrspace(3) global [64 x i32] undef, align 4
@beside = internal addrspace(3) global [64 x i32] undef, align 4
@flag = internal addrspace(3) global i32 undef, align 4

define ptx_kernel void @even(ptr %out) {
  %bytes = alloca [64 x i8], align 1
  store ptr %bytes, ptr %out
  call void @llvm.memset.p3.i64(ptr addrspace(3) @alone, i8 0, i64 64, i1 false)
  ret void
}

define ptx_kernel void @odd() {
  store i32 1, ptr addrspace(3) @flag
  call void @llvm.memset.p3.i64(ptr addrspace(3) @beside, i8 0, i64 64, i1 false)
  ret void
}
