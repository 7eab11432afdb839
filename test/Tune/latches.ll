; A loop ends in a conditional branch to its top, and keeps its pragma.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<latches>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'now ends in the way'
; RUN: FileCheck %s < %t.ll
; RUN: %{tune} %t.ll -pass-remarks=ptx- 2>&1 | not grep remark
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/ ; loop metadata/, !llvm.loop !0/' %s | %{tune} | llc -mcpu=sm_80 | grep nounroll
; CHECK: %done = icmp ne i32 %next, %n
; CHECK-NEXT: br i1 %done, label %loop, label %end
target triple = "nvptx64-nvidia-cuda"

define float @f(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
  %x = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %x
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop ; loop metadata
end:
  ret float %more
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
