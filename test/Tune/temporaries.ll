; A copy that is only read goes, unless its source changes first.
; RUN: %opt -S -passes='ptx-tune<temporaries>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @parameter(
; CHECK-NOT: alloca
; CHECK: getelementptr {{i32|\[4 x i8\]}}, ptr %plan
define ptx_kernel void @parameter(ptr byval([64 x i32]) align 4 %plan, ptr %out, i64 %i) {
  %copy = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %plan, i64 256, i1 false)
  store volatile i32 0, ptr %out
  %at = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @unchanged(
; CHECK-NOT: alloca
; CHECK: getelementptr {{i32|\[4 x i8\]}}, ptr %in
define i32 @unchanged(ptr %in, i64 %i) {
  %copy = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %in, i64 256, i1 false)
  %at = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; CHECK-LABEL: @overwritten(
; CHECK: getelementptr {{i32|\[4 x i8\]}}, ptr %copy
define i32 @overwritten(ptr %in, ptr %other, i64 %i) {
  %copy = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %in, i64 256, i1 false)
  store i32 0, ptr %other
  %at = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; CHECK-LABEL: @afterBarrier(
; CHECK: getelementptr {{i32|\[4 x i8\]}}, ptr %copy
define i32 @afterBarrier(ptr noalias %in, i64 %i) {
  %copy = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %in, i64 256, i1 false)
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %at = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}
