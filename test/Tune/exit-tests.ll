; The exit test keeps a 32-bit counter through the back end, unless ptxas may not unroll the loop.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<exit-tests>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'keeps the 32-bit counter'
; RUN: llc -mcpu=sm_80 %t.ll -o %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %ptxas-verify < %t.ptx
; RUN: sed 's/i32 %i, 1/i32 %i, -2/' %s | %{tune} | llc -mcpu=sm_80 | grep 'add.s32 .*, -2;'
; RUN: sed 's/ ; loop metadata/, !llvm.loop !0/' %s | %{tune} | not grep asm
; CHECK: begin inline asm
; CHECK-NEXT: add.s32 [[NEXT:%r[0-9]+]], %r{{[0-9]+}}, -1;
; CHECK: setp.{{eq|ne}}.{{.}}32 {{.*}}[[NEXT]]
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
