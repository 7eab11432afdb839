; The type of an image parameter depends on whether the body uses it, so such
; twins get the PTX of stock llc.
; RUN: llc -mcpu=sm_80 < %s > %t.stock
; RUN: %llc -mcpu=sm_80 -ptx-passes=ptx-dedup-kernels -pass-remarks-missed=ptx- %s -o %t.ptx 2>&1 | FileCheck %s
; RUN: diff %t.stock %t.ptx
; CHECK: the twins of 'a' are compiled apart: they take images
target triple = "nvptx64-nvidia-nvcl"

define ptx_kernel void @a(i64 %image, ptr %out) {
  %width = call i32 @llvm.nvvm.suq.width(i64 %image)
  store i32 %width, ptr %out
  ret void
}
define ptx_kernel void @b(i64 %image, ptr %out) {
  %width = call i32 @llvm.nvvm.suq.width(i64 %image)
  store i32 %width, ptr %out
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @a, !"rdwrimage", i32 0}
!1 = !{ptr @b, !"rdwrimage", i32 0}
