; PTX 6.0 and 6.1 have no activemask, so a legacy ballot stands in for it.
; RUN: for ptx in 60 61; do %llc -mcpu=sm_70 -mattr=+ptx$ptx %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=WARN && \
; RUN:   FileCheck %s -DACTIVE=vote.ballot.b32 --implicit-check-not=activemask < %t.ptx && \
; RUN:   %ptxas-verify < %t.ptx || exit 1; done
; RUN: %llc -mcpu=sm_70 -mattr=+ptx62 < %s | FileCheck %s -DACTIVE=activemask.b32 --implicit-check-not=vote.ballot
;
; A second run leaves the stand-in alone, or replaces it if the PTX is newer.
; RUN: %opt -S -mcpu=sm_70 -mattr=+ptx60 -passes=ptx-legalize-warp < %s > %t.ll
; RUN: %opt -S -mcpu=sm_70 -mattr=+ptx60 -passes=ptx-legalize-warp < %t.ll | diff -I ^attributes - %t.ll
; RUN: %llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; WARN: warning: {{.*}}'exported' can be called from code that passes no member mask
; WARN: warning: {{.*}}this assembly branches
target triple = "nvptx64-nvidia-cuda"

; The back end takes the PTX version from its flags, whatever the function says.
; CHECK-LABEL: exported(
; CHECK: [[ACTIVE]]
; CHECK: shfl.sync.bfly.b32
define i32 @exported(i32 %x) "target-features"="+ptx80" {
  %y = call i32 @llvm.nvvm.shfl.bfly.i32(i32 %x, i32 2, i32 31)
  ret i32 %y
}

; CHECK-LABEL: branching(
; CHECK: [[ACTIVE]] warp_members{{.*}} shfl.sync.up.b32
define ptx_kernel void @branching(i32 %x, i1 %skip) {
  call i32 asm sideeffect "{ @$2 bra done; shfl.up.b32 $0, $1, 1, 0; done: }", "=r,r,b"(i32 %x, i1 %skip)
  ret void
}
