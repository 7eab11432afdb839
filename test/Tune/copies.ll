; Copies and fills are as wide as their alignment allows.
; RUN: %opt -S -passes='ptx-tune<copies>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
; RUN: %opt -S -passes='ptx-tune<copies>' -pass-remarks-missed=ptx- %s 2>&1 | grep 'byte by byte' | count 1
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @short(
; CHECK: load <4 x i32>, ptr %from, align 16
; CHECK: load <2 x i32>, {{.*}} align 16
; CHECK: load i8, {{.*}} align 8
; CHECK: store <4 x i32>
; CHECK: store <2 x i32>
; CHECK: store i8
; CHECK-NEXT: ret
define ptx_kernel void @short(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 25, i1 false)
  ret void
}

; CHECK-LABEL: @lessAligned(
; CHECK-COUNT-4: load i32
; CHECK-COUNT-4: store i32
define ptx_kernel void @lessAligned(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 4 %from, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @long(
; CHECK: phi i32
; CHECK-COUNT-4: store <4 x i32> splat (i32 16843009)
; CHECK: icmp ne i32 {{.*}}, 1024
; CHECK: store i32 16843009
define ptx_kernel void @long(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 16 %to, i8 1, i64 1028, i1 false)
  ret void
}

; CHECK-LABEL: @move(
; CHECK: icmp ule ptr %to, %from
; CHECK-DAG: add nuw i64 {{.*}}, 8
; CHECK-DAG: sub nuw i64 {{.*}}, 8
; CHECK-DAG: sub nuw i64 {{.*}}, 1
define ptx_kernel void @move(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @stays(
; CHECK-COUNT-2: call void @llvm.memcpy
define ptx_kernel void @stays(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 16, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @neverTaken(
; CHECK: call void @llvm.memset
define ptx_kernel void @neverTaken(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 4 %to, i8 0, i64 -4, i1 false)
  ret void
}
