; Legacy instructions inside inline assembly take the mask as one more input.
; RUN: %opt -S -mcpu=sm_80 -passes=ptx-legalize-warp %s 2>%t.log | tee %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning < %t.log
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
; WARN: warning: {{.*}} this assembly branches around a legacy shuffle or vote
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(i32 %v) {
; CHECK: "{ .reg .pred p; shfl.sync.up.b32 $0|p, ${1}, 1, 0, $2; } // shfl.up.b32;", "=r,0,r,~{memory}"(i32 %v, i32 -1)
  %a = call i32 asm "{ .reg .pred p; shfl.up.b32 $0|p, ${1}, 1, 0; } // shfl.up.b32;", "=r,0,~{memory}"(i32 %v)
; CHECK: vote.sync.ballot.b32 warp_members, !p, $2; @!p vote.sync.ballot.b32 $0, p, warp_members; }
  %b = call i32 asm sideeffect "{ .reg .pred p; setp.ne.u32 p, $1, 0; @!p vote.ballot.b32 $0, p; }", "=r,r"(i32 %v)
; CHECK: activemask.b32 warp_members; shfl.sync.idx.b32 $0, $1, 0, 31, warp_members; }
  %c = call i32 asm sideeffect "{ .reg .pred p; setp.ne.u32 p, $1, 0; @p bra L${:uid}; shfl.idx.b32 $0, $1, 0, 31; L${:uid}: }", "=r,r"(i32 %v)
; CHECK: "shfl.sync.idx.b32 $0, $1, 0, 31, 15;", "=r,r"(i32 %v)
  %d = call i32 asm sideeffect "shfl.sync.idx.b32 $0, $1, 0, 31, 15;", "=r,r"(i32 %v)
  ret void
}
