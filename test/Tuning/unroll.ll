; `unroll` gives inner loops one factor, and is off unless it is asked for.
; DEFINE: %{with} = %opt -S -pass-remarks-missed=ptx-tune %s 2> %t.log -passes
; RUN: %{with}='ptx-kernel<name=copy;unroll=8>,ptx-tune<none>' | grep 'store i32' | count 12
; RUN: %{with}='ptx-tune<unroll>' | grep 'store i32' | count 8
; RUN: grep "a loop in 'meets' is not unrolled: its threads may have to meet" %t.log
; RUN: grep "a loop in 'search' is not unrolled: its end cannot be foreseen" %t.log
; RUN: %{with}='ptx-tune' | grep 'store i32' | count 4
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 -ptx-passes='ptx-kernel<name=copy;unroll=1>,ptx-default' %s -o %t.ptx && FileCheck %s < %t.ptx
; RUN: %ptxas-verify < %t.ptx
; CHECK: .entry copy(
; CHECK: .pragma "nounroll"
; CHECK: .entry meets(

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @copy(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %source = getelementptr i32, ptr %from, i64 %i
  %value = load i32, ptr %source
  %target = getelementptr i32, ptr %to, i64 %i
  store i32 %value, ptr %target
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}

define ptx_kernel void @meets(ptr %to, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %lanes = call i32 @llvm.nvvm.activemask()
  store i32 %lanes, ptr %to
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}

define ptx_kernel void @search(ptr %first) {
entry:
  br label %loop
loop:
  %node = phi ptr [%first, %entry], [%next, %loop]
  %next = load ptr, ptr %node
  store i32 0, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %end, label %loop
end:
  ret void
}

define ptx_kernel void @pragma(ptr %to, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr %to, i32 %i
  store i32 %i, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
