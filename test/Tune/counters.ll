; A 64-bit counter narrows if its values fit, unless it indexes global memory.
; RUN: %opt -S -passes='ptx-tune<counters>' %s | FileCheck %s
; RUN: %opt -passes='ptx-tune<counters>' %s | llc -mcpu=sm_80 | %ptxas-verify
; RUN: sed 's/zext i32/sext i32/' %s | %opt -S -passes='ptx-tune<counters>' | grep 'phi i64'
; RUN: sed 's/addrspace(3)/addrspace(1)/' %s | %opt -S -passes='ptx-tune<counters>' | grep 'phi i64'
; CHECK: [[HALF:%.*]] = phi i32
; CHECK: zext i32 [[HALF]] to i64
; CHECK: [[NEXT:%.*]] = lshr i32 [[HALF]], 1
; CHECK: icmp eq i32 [[NEXT]], 0
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr addrspace(3) %tile, i32 %n) {
entry:
  %first = zext i32 %n to i64
  br label %loop
loop:
  %half = phi i64 [ %first, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr addrspace(3) %tile, i64 %half
  store i32 0, ptr addrspace(3) %at
  %next = lshr i64 %half, 1
  %done = icmp eq i64 %next, 0
  br i1 %done, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @remainders(
; CHECK: freeze i32 %third
define i64 @remainders(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %third = urem i32 %i, 3
  %wide = zext i32 %third to i64
  %more = add i64 %sum, %wide
  %next = add i32 %i, 1
  %on = icmp ult i32 %next, %n
  br i1 %on, label %loop, label %end
end:
  ret i64 %more
}
