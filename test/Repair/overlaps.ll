; A large value is read whole before it is stored, unless the two cannot overlap.
; DEFINE: %{repair} = %opt -S -mcpu=sm_80 -passes='ptx-repair<overlaps>'
; RUN: %{repair} %s | tee %t | FileCheck %s && llc -mcpu=sm_80 < %t | %ptxas-verify
; CHECK: @llvm.memmove{{.*}}(ptr align 4 %to, ptr align 4 %from, i64 256,
;
; RUN: sed 's/ptr %%to)/ptr noalias %%to)/' %s | %{repair} | grep 'store <64'
; RUN: sed 's/ptr %%to)/ptr noalias %%to)/; s/^  ; between/store i32 0, ptr %%from/' %s | %{repair} | FileCheck %s --check-prefix=KEPT
; KEPT: @llvm.memcpy{{.*}}(ptr align 4 [[COPY:%.*]], ptr align 4 %from, i64 256,
; KEPT-NEXT: store i32 0
; KEPT-NEXT: @llvm.memcpy{{.*}}(ptr align 4 %to, ptr align 4 [[COPY]], i64 256,
; RUN: sed 's/64 x i32/31 x i32/' %s | %{repair} | grep 'store <31'
;
; The back end would make the pair of a value that passes through a variable.
; RUN: sed 's/^  ; between/%%v = alloca { <64 x i32> }\nstore <64 x i32> %%row, ptr %%v\n%%back = load <64 x i32>, ptr %%v/; s/%%row, ptr %%to/%%back, ptr %%to/' %s | %{repair} | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %from, ptr %to) {
  %row = load <64 x i32>, ptr %from, align 4, !noundef !{}
  ; between
  store <64 x i32> %row, ptr %to, align 4
  ret void
}
