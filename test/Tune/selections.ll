; A choice between addresses becomes one between values, if that frees the stack.
; RUN: %opt -S -passes='ptx-tune<selections>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @select(
; CHECK-NOT: alloca
; CHECK: br i1
; CHECK: load i32, ptr %in
define void @select(ptr %out, ptr %in, i1 %inside) {
  %zero = alloca [2 x i32], align 8
  store i64 0, ptr %zero
  %from = select i1 %inside, ptr %in, ptr %zero
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr align 8 %from, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @phi(
; CHECK-NOT: alloca
; CHECK: phi i32 {{.*}}[ 7,
define i32 @phi(ptr %in, i1 %inside) {
entry:
  %seven = alloca i32
  store i32 7, ptr %seven
  br i1 %inside, label %then, label %join
then:
  store volatile i32 0, ptr %in
  br label %join
join:
  %from = phi ptr [ %in, %then ], [ %seven, %entry ]
  %v = load i32, ptr %from
  ret i32 %v
}

; CHECK-LABEL: @indexed(
; CHECK: select i1 %inside, ptr %in, ptr %zero
define i8 @indexed(ptr %in, i1 %inside, i64 %i) {
  %zero = alloca [2 x i32], align 8
  store i64 0, ptr %zero
  %from = select i1 %inside, ptr %in, ptr %zero
  %at = getelementptr i8, ptr %from, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}

; CHECK-LABEL: @castElsewhere(
; CHECK-NOT: alloca
; CHECK: load <2 x i32>, ptr %in
define <2 x i32> @castElsewhere(ptr %in, i1 %inside, i32 %x) {
  %own = alloca [2 x i32], align 8
  %local = addrspacecast ptr %own to ptr addrspace(5)
  %second = getelementptr i8, ptr addrspace(5) %local, i64 4
  store i32 %x, ptr addrspace(5) %local
  store i32 %x, ptr addrspace(5) %second
  %from = select i1 %inside, ptr %in, ptr %own
  %v = load <2 x i32>, ptr %from, align 8
  ret <2 x i32> %v
}
