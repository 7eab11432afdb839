; A loop of fixed length is unrolled whole; not a very long one, nor one with a pragma.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<fixed-loops>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'unrolled all 6 rounds'
; RUN: grep ' = load' %t.ll | count 6
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/%next, 6/%next, 60000/' %s | %{tune} | grep ' = load' | count 1
; RUN: sed 's/ ; loop metadata/, !llvm.loop !0/' %s | %{tune} | grep ' = load' | count 1
; RUN: sed 's/ ; loop metadata/, !llvm.loop !1/' %s | %{tune} | grep ' = load' | count 1
target triple = "nvptx64-nvidia-cuda"

define float @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %p, i32 %i
  %x = load float, ptr %at
  %more = fadd float %sum, %x
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, 6
  br i1 %done, label %end, label %loop ; loop metadata
end:
  ret float %more
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 2}}
