; An inner join gives back the mask of the outer branch, also round a loop.
; RUN: %opt -S -mcpu=sm_80 -passes=ptx-legalize-warp %s 2>&1 | FileCheck %s --implicit-check-not=warning
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[OUTER:%.*]] = select i1 %low,
; CHECK: loop:
; CHECK-DAG: [[LOOPING:%.*]] = phi i32 [ [[OUTER]], %entry ], [ [[STAYING:%.*]], %latch ]
; CHECK-DAG: [[BEFORE:%waiting.*]] = phi i32 [ {{.*}}0, %entry ]
; CHECK: [[ODD:%.*]] = select i1 %odd,
; CHECK: @llvm.nvvm.vote.any.sync(i32 [[ODD]],
; CHECK: latch:
; CHECK-NEXT: [[REJOINED:%.*]] = or i32 [[ODD]], [[LOOPING]]
; CHECK: [[WAITING:%.*]] = or i32 [[BEFORE]], [[REJOINED]]
; CHECK: [[STAYING]] = select i1 %more,
; CHECK: after:
; CHECK-NEXT: [[ALL:%.*]] = or i32 [[STAYING]], [[WAITING]]
; CHECK-NEXT: @llvm.nvvm.vote.any.sync(i32 [[ALL]],
; CHECK: @llvm.nvvm.vote.any.sync(i32 -1,
define ptx_kernel void @k() {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %tid, 16
  br i1 %low, label %loop, label %end
loop:
  %left = phi i32 [ %tid, %entry ], [ %half, %latch ]
  %odd = trunc i32 %left to i1
  br i1 %odd, label %some, label %latch
some:
  %a = call i1 @llvm.nvvm.vote.any(i1 true)
  br label %latch
latch:
  %half = lshr i32 %left, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %after
after:
  %b = call i1 @llvm.nvvm.vote.any(i1 true)
  br label %end
end:
  %c = call i1 @llvm.nvvm.vote.any(i1 true)
  ret void
}
