; Inside a divergent branch the mask is the lanes that took it; after it, all again.
; RUN: %opt -S -mcpu=sm_80 -passes=ptx-legalize-warp %s 2>%t.log | tee %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning < %t.log
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.barrier0()

; CHECK-LABEL: @branch(
; CHECK: [[TAKERS:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %low)
; CHECK: [[MINE:%.*]] = select i1 %low, i32 [[TAKERS]],
; CHECK: %a = call i1 @llvm.nvvm.vote.any.sync(i32 [[MINE]],
; CHECK: %b = call i1 @llvm.nvvm.vote.any.sync(i32 -1,
define ptx_kernel void @branch() {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %tid, 16
  br i1 %low, label %some, label %all
some:
  %a = call i1 @llvm.nvvm.vote.any(i1 true)
  br label %all
all:
  %b = call i1 @llvm.nvvm.vote.any(i1 true)
  ret void
}

; CHECK-LABEL: @earlyExit(
; CHECK: [[MINE:%.*]] = select i1 %low,
; CHECK: @llvm.nvvm.vote.any.sync(i32 [[MINE]],
define ptx_kernel void @earlyExit() {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %tid, 16
  br i1 %low, label %some, label %end
some:
  %a = call i1 @llvm.nvvm.vote.any(i1 true)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @unevenLoop(
; CHECK: [[LEFT:%.*]] = phi i32 [ -1, %entry ],
; CHECK: %a = call i1 @llvm.nvvm.vote.any.sync(i32 [[LEFT]],
; CHECK: %b = call i1 @llvm.nvvm.vote.any.sync(i32 -1,
define ptx_kernel void @unevenLoop() {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = call i1 @llvm.nvvm.vote.any(i1 true)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %tid
  br i1 %more, label %loop, label %end
end:
  %b = call i1 @llvm.nvvm.vote.any(i1 true)
  ret void
}

; WARN: warning: {{.*}} in function either {{.*}} lanes reach this shuffle or vote by different paths{{.*}} write __shfl_sync
define ptx_kernel void @either(ptr %flag) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %tid, 16
  br i1 %low, label %vote, label %second
second:
  %set = load i1, ptr %flag
  br i1 %set, label %vote, label %end
vote:
  %a = call i1 @llvm.nvvm.vote.any(i1 true)
  br label %end
end:
  call void @llvm.nvvm.barrier0()
  ret void
}
