; Before PTX 6.0 the .sync forms become legacy ones; from then on they stay.
; RUN: %opt -S -mcpu=sm_60 -mattr=+ptx50 -passes=ptx-legalize-warp %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_60 -mattr=+ptx50 < %t | %ptxas-verify
; RUN: %opt -S -mcpu=sm_60 -mattr=+ptx60 -passes=verify %s > %t.same
; RUN: %opt -S -mcpu=sm_60 -mattr=+ptx60 -passes=ptx-legalize-warp %s | diff - %t.same
target triple = "nvptx64-nvidia-cuda"

; CHECK: @llvm.nvvm.shfl.bfly.i32(i32 %m, i32 1, i32 31)
; CHECK: asm sideeffect "vote.all.pred $0, $1;", "=b,b"(i1 %p)
; CHECK: [[LANES:%.*]] = call i32 asm sideeffect "vote.ballot.b32 $0, $1;", "=r,b"(i1 %p)
; CHECK: [[MEMBERS:%.*]] = and i32 [[LANES]], %m
; CHECK: icmp ne i32 [[MEMBERS]], 0
; CHECK: asm sideeffect "", "~{memory}"()
; CHECK: asm sideeffect "shfl.up.b32 $0, $1, 1, 0;"
; CHECK: vote.ballot.b32 warp_no, !q; {{.*}} and.b32 warp_no, warp_no, $0; min.u32 {{.*}} setp.eq.u32 q, warp_no, 0;
define ptx_kernel void @k(i32 %m, i1 %p) {
  %a = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 %m, i32 %m, i32 1, i32 31)
  %b = call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 %p)
  %c = call i1 @llvm.nvvm.vote.any.sync(i32 %m, i1 %p)
  call void @llvm.nvvm.bar.warp.sync(i32 %m)
  %d = call i32 asm sideeffect "shfl.sync.up.b32 $0, $1, 1, 0, 0xffffffff;", "=r,r"(i32 %m)
  call void asm sideeffect "{ .reg .pred q; setp.ne.u32 q, $0, 0; vote.sync.uni.pred q, q, $0; }", "r"(i32 %m)
  ret void
}

; With no SM named, a later llc may still be given one.
; RUN: %opt -S -passes=ptx-legalize-warp -pass-remarks-missed=ptx- %s 2>&1 | FileCheck %s --check-prefix=UNNAMED
; UNNAMED: no SM is named; give -mcpu
; UNNAMED: call i32 @llvm.nvvm.shfl.sync.bfly.i32
