; A generic pointer that is assumed to lie in a short space is accessed in 32
; bits, and still compared in 64.
; RUN: %llc -mcpu=sm_80 -ptx-passes='ptx-short-ptr<shared;local;const>' < %s | tee %t | FileCheck %s
; RUN: %ptxas-verify < %t
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: in_shared(
; CHECK-DAG: ld.shared.{{.}}32 %r{{[0-9]+}}, [%r{{[0-9]+}}]
; CHECK-DAG: setp.gt.u64
define i1 @in_shared(ptr %base, i64 %i, i64 %j, ptr %out) {
  %known = call i1 @llvm.nvvm.isspacep.shared(ptr %base)
  call void @llvm.assume(i1 %known)
  %here = getelementptr i8, ptr %base, i64 %i
  %there = getelementptr i8, ptr %base, i64 %j
  %word = load i32, ptr %here
  store i32 %word, ptr %out
  %later = icmp ugt ptr %here, %there
  ret i1 %later
}

; CHECK-LABEL: in_local(
; CHECK-DAG: ld.local.{{.}}32 %r{{[0-9]+}}, [%r{{[0-9]+}}]
; CHECK-DAG: setp.gt.u64
define i1 @in_local(ptr %base, i64 %i, i64 %j, ptr %out) {
  %known = call i1 @llvm.nvvm.isspacep.local(ptr %base)
  call void @llvm.assume(i1 %known)
  %here = getelementptr i8, ptr %base, i64 %i
  %there = getelementptr i8, ptr %base, i64 %j
  %word = load i32, ptr %here
  store i32 %word, ptr %out
  %later = icmp ugt ptr %here, %there
  ret i1 %later
}

; CHECK-LABEL: in_const(
; CHECK-DAG: ld.const.{{.}}32 %r{{[0-9]+}}, [%r{{[0-9]+}}]
; CHECK-DAG: setp.gt.u64
define i1 @in_const(ptr %base, i64 %i, i64 %j, ptr %out) {
  %known = call i1 @llvm.nvvm.isspacep.const(ptr %base)
  call void @llvm.assume(i1 %known)
  %here = getelementptr i8, ptr %base, i64 %i
  %there = getelementptr i8, ptr %base, i64 %j
  %word = load i32, ptr %here
  store i32 %word, ptr %out
  %later = icmp ugt ptr %here, %there
  ret i1 %later
}
