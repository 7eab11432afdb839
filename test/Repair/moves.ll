; A long memmove between two spaces still copies. Stock llc emits nothing for the first.
; RUN: %opt -S -mcpu=sm_80 -passes='ptx-repair<moves>' %s | llc -mcpu=sm_80 | tee %t | FileCheck %s && %ptxas-verify < %t
; RUN: %opt -S -mcpu=sm_80 -passes='ptx-repair<moves>' %s | grep 'call void @llvm.memmove' | count 1
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [64 x i32] undef

; CHECK-LABEL: .entry known(
; CHECK: ld.shared
; CHECK: st.global
define ptx_kernel void @known(ptr %to) {
  call void @llvm.memmove.p0.p3.i64(ptr %to, ptr addrspace(3) @tile, i64 256, i1 false)
  ret void
}

; CHECK-LABEL: .entry inferredLater(
; CHECK: ld.shared
; CHECK: st.global
define ptx_kernel void @inferredLater(ptr byval(ptr) %holder, i64 %n) {
  %to = load ptr, ptr %holder
  call void @llvm.memmove.p0.p3.i64(ptr %to, ptr addrspace(3) @tile, i64 %n, i1 false)
  ret void
}

define ptx_kernel void @oneSpace(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 256, i1 false)
  ret void
}
