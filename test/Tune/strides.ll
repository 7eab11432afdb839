; A loop with a run-time step is unrolled behind a look ahead, once; not one with a
; barrier or a pragma.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<strides>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'unrolled a loop of unknown step'
; RUN: FileCheck %s < %t.ll
; RUN: %{tune} %t.ll -pass-remarks=ptx- 2>&1 | not grep remark
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/^  ; barrier/  call void @llvm.nvvm.barrier0()/' %s | %{tune} | grep ' = load' | count 1
; RUN: sed 's/ ; loop metadata/, !llvm.loop !0/' %s | %{tune} | grep ' = load' | count 1
; A loop over the grid's y or z seldom has a second round.
; RUN: sed 's/^entry:/&\n%%rows = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()/; s/%%i, %%step/%%i, %%rows/' %s > %t.grid
; RUN: %{tune} %t.grid | grep ' = load' | count 5
; RUN: sed 's/nctaid.x/nctaid.y/' %t.grid | %{tune} | grep ' = load' | count 1
; Only a tiny loop whose counter rises to its end is worth a division.
; RUN: sed 's/icmp slt/icmp ne/' %s | %{tune} | tee %t.ahead | grep ' = load' | count 5 && not grep udiv %t.ahead
; The counter that runs ahead may wrap.
; CHECK: {{^}}entry:
; CHECK-NOT: nsw
; CHECK: br i1
; CHECK: udiv
; CHECK-COUNT-4: load float
; CHECK: {{^}}loop:
; CHECK: load float
; CHECK: br i1 %on, label %loop, label %end, !llvm.loop
target triple = "nvptx64-nvidia-cuda"

define float @f(ptr addrspace(1) %p, i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
  %x = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %x
  ; barrier
  %next = add nsw i32 %i, %step
  %on = icmp slt i32 %next, %n
  br i1 %on, label %loop, label %end ; loop metadata
end:
  ret float %more
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
