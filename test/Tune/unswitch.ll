; A short loop gets a copy for each side of a test of the kernel's parameters.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<unswitch>' -pass-remarks=ptx-
; RUN: %{tune} %s -o %t.ll 2>&1 | grep 'has a copy for each side'
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
;
; Not if the lanes may disagree, or must meet in the loop.
; RUN: sed 's/eq i32 %mode/eq i32 %lane/' %s | %{tune} 2>&1 | not grep remark
; RUN: sed 's/ptx_kernel //' %s | %{tune} 2>&1 | not grep remark
; RUN: sed 's/; barrier/call void @llvm.nvvm.barrier0()/' %s | %{tune} 2>&1 | not grep remark
target triple = "nvptx64-nvidia-cuda"

; CHECK: freeze
; CHECK: br i1
; CHECK-NOT: select
; CHECK: add i32 %{{.*}}, 5
; CHECK-NOT: select
; CHECK: mul i32 %{{.*}}, 3
; CHECK-NOT: select
; CHECK: phi i32
define ptx_kernel void @k(ptr %p, i32 %n, i32 %mode) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scales = icmp eq i32 %mode, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load volatile i32, ptr %p
  %scaled = mul i32 %old, 3
  %moved = add i32 %old, 5
  %new = select i1 %scales, i32 %scaled, i32 %moved
  %kept = select i1 %scales, i32 %old, i32 %i
  store volatile i32 %new, ptr %p
  ; barrier
  %next = add i32 %i, 1
  %on = icmp slt i32 %next, %n
  br i1 %on, label %loop, label %end
end:
  store i32 %kept, ptr %p
  ret void
}
