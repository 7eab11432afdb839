; LLVM assumes more of a variable without `align` than the back end gives it.
; RUN: %opt -S -passes='ptx-tune<copies>' %s | llc -mcpu=sm_80 | tee %t | FileCheck %s --check-prefixes=CHECK,COPIES
; RUN: %opt -S -passes='ptx-tune<alignment>' %s | llc -mcpu=sm_80 | FileCheck %s
; RUN: %ptxas-verify < %t
target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: .align 16 .b8 tile[256]
; CHECK-DAG: .align 1 .b8 other[256]
; COPIES: st.shared.v4.{{[bu]}}32 [tile]
@tile = internal addrspace(3) global [256 x i8] undef
@other = addrspace(1) global [256 x i8] zeroinitializer

define ptx_kernel void @k(ptr %p) {
  %bytes = alloca [64 x i8], align 1
  store ptr %bytes, ptr %p
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) @tile, ptr align 16 %p, i64 256, i1 false)
  ret void
}
