; A kernel parameter that is changed is copied before the back end would.
; RUN: %opt -S -passes='ptx-tune<parameters>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @changed(
; CHECK: [[COPY:%.*]] = alloca [64 x i32], align 16
; CHECK: memcpy{{.*}} [[COPY]], ptr align 4 %plan, i64 256
; CHECK: [[FIRST:%.*]] = getelementptr inbounds i8, ptr %plan, i64 0
; CHECK: %before = load i32, ptr [[FIRST]]
; CHECK: %after = load i32, ptr [[COPY]]
define ptx_kernel void @changed(ptr byval([64 x i32]) align 4 %plan, ptr %out, i64 %i) {
  %before = load i32, ptr %plan
  %at = getelementptr i32, ptr %plan, i64 %i
  store i32 %before, ptr %at
  %after = load i32, ptr %plan
  store i32 %after, ptr %out
  ret void
}

; CHECK-LABEL: @onlyRead(
; CHECK-NOT: alloca
define ptx_kernel void @onlyRead(ptr byval([64 x i32]) align 4 %plan, ptr %out, i64 %i) {
  %at = getelementptr i32, ptr %plan, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @withArray(
; CHECK-COUNT-2: alloca
; CHECK-NEXT: memcpy
define ptx_kernel void @withArray(ptr byval([200 x i32]) align 4 %plan) {
  %array = alloca [8 x i32]
  store volatile ptr %array, ptr %plan
  ret void
}
