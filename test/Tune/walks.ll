; An index with a run-time stride becomes a pointer, unless it may wrap.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<walks>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'steps a pointer'
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/mul nsw/mul/' %s | %{tune} | not grep 'phi ptr'
; RUN: sed 's/ ; loop metadata/, !llvm.loop !0/' %s | %{tune} | not grep 'phi ptr'
; CHECK: [[STEP:%.*]] = call i64 asm "mul.wide.s32 {{.*}}(i32 %width, i32 4)
; CHECK: [[AT:%.*]] = phi ptr addrspace(1) [ %p, %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK: load float, ptr addrspace(1) [[AT]]
; CHECK: [[NEXT]] = getelementptr i8, ptr addrspace(1) [[AT]], i64 [[STEP]]
target triple = "nvptx64-nvidia-cuda"

define float @f(ptr addrspace(1) %p, i32 %n, i32 %width) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %index = mul nsw i32 %i, %width
  %wide = sext i32 %index to i64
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
