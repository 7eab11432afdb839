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
