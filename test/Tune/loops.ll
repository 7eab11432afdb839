; A loop that only reads shared memory is unrolled, once; one that reads global memory is not.
; RUN: %opt -S -passes='ptx-tune<loops>,ptx-tune<loops>' %s | grep ' = load' | count 9
; RUN: %opt -passes='ptx-tune<loops>' %s | llc -mcpu=sm_80 | %ptxas-verify
; RUN: sed 's/addrspace(3)/addrspace(1)/' %s | %opt -S -passes='ptx-tune<loops>' | grep ' = load' | count 1
; RUN: sed 's/ ; loop metadata/, !llvm.loop !0/' %s | %opt -S -passes='ptx-tune<loops>' | grep ' = load' | count 1
; RUN: sed 's/eq i32 %next, %n/eq float %more, 1.0/; s/icmp eq/fcmp oeq/' %s | %opt -disable-output -passes='ptx-tune<loops>' -pass-remarks-missed=ptx- 2>&1 | grep 'its length is not known'
target triple = "nvptx64-nvidia-cuda"

define float @f(ptr addrspace(3) %tile, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr addrspace(3) %tile, i32 %i
  %x = load float, ptr addrspace(3) %at
  %more = fadd float %sum, %x
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop ; loop metadata
end:
  ret float %more
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
