; Callers pass their mask. Only for unknown callers is it guessed, with a warning.
; RUN: %opt -S -mcpu=sm_80 -passes=ptx-legalize-warp %s 2>%t.log | tee %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning < %t.log
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
; WARN: warning: {{.*}} 'exported' can be called from code that passes no member mask
target triple = "nvptx64-nvidia-cuda"

; CHECK: define internal i32 @hidden(i1 %p, i32 %members)
; CHECK-NEXT: @llvm.nvvm.vote.ballot.sync(i32 %members, i1 %p)
define internal i32 @hidden(i1 %p) {
  %r = call i32 @llvm.nvvm.vote.ballot(i1 %p)
  ret i32 %r
}

; CHECK: define internal i32 @exported.masked(i32 %members)
; CHECK-NEXT: call i32 @hidden(i1 true, i32 %members)
; CHECK: define i32 @exported()
; CHECK-NEXT: [[ACTIVE:%.*]] = call i32 @llvm.nvvm.activemask()
; CHECK-NEXT: call i32 @exported.masked(i32 [[ACTIVE]])
define i32 @exported() {
  %r = call i32 @hidden(i1 true)
  ret i32 %r
}

; CHECK: call i32 @exported.masked(i32 -1)
define ptx_kernel void @k() {
  %r = call i32 @exported()
  ret void
}
