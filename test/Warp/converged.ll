; Legacy forms get the full mask where the whole warp is proved to be there.
; RUN: %opt -S -mcpu=sm_70 -passes=ptx-legalize-warp %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_70 -mattr=+ptx64 < %t | %ptxas-verify
;
; They stay on a target that has them.
; RUN: %opt -S -mcpu=sm_60 -mattr=+ptx70 -passes=verify %s > %t.same
; RUN: %opt -S -mcpu=sm_60 -mattr=+ptx70 -passes=ptx-legalize-warp %s | diff - %t.same
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: ballot
; CHECK: @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %i, i32 0, i32 31)
; CHECK: @llvm.nvvm.shfl.sync.up.f32(i32 -1, float %f, i32 1, i32 0)
; CHECK: @llvm.nvvm.shfl.sync.down.i32p(i32 -1,
; CHECK: @llvm.nvvm.shfl.sync.bfly.f32p(i32 -1,
; CHECK: @llvm.nvvm.vote.all.sync(i32 -1, i1 %odd)
; CHECK: @llvm.nvvm.vote.any.sync(i32 -1,
; CHECK: @llvm.nvvm.vote.uni.sync(i32 -1,
; CHECK: @llvm.nvvm.vote.ballot.sync(i32 -1,
define ptx_kernel void @k(ptr %out, float %f) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %odd = trunc i32 %tid to i1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  br i1 %odd, label %side, label %join
side:
  store i32 %i, ptr %out
  br label %join
join:
  %a = call i32 @llvm.nvvm.shfl.idx.i32(i32 %i, i32 0, i32 31)
  %b = call float @llvm.nvvm.shfl.up.f32(float %f, i32 1, i32 0)
  %c = call { i32, i1 } @llvm.nvvm.shfl.down.i32p(i32 %i, i32 1, i32 31)
  %d = call { float, i1 } @llvm.nvvm.shfl.bfly.f32p(float %f, i32 1, i32 31)
  %e = call i1 @llvm.nvvm.vote.all(i1 %odd)
  %g = call i1 @llvm.nvvm.vote.any(i1 %odd)
  %h = call i1 @llvm.nvvm.vote.uni(i1 %odd)
  %j = call i32 @llvm.nvvm.vote.ballot(i1 %odd)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %size
  br i1 %more, label %loop, label %end
end:
  ret void
}
