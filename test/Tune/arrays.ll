; An array moves to registers if all loops over it have a fixed length.
; RUN: %opt -S -passes='ptx-tune<arrays>' %s | FileCheck %s --check-prefix=GONE --implicit-check-not=alloca
; RUN: %opt -passes='ptx-tune<arrays>' %s | llc -mcpu=sm_80 | %ptxas-verify
; DEFINE: %{stays} = %opt -S -passes='ptx-tune<arrays>' -pass-remarks-missed=ptx- 2>&1 | FileCheck %s
; RUN: sed 's/%next, 16/%next, %n/' %s | %{stays} -DWHY='a loop over it has no fixed length'
; RUN: sed 's/\[16 x float/[250 x float/' %s | %{stays} -DWHY='it would take too many registers'
; RUN: sed 's/ ; loop metadata/, !llvm.loop !0/' %s | %{stays} -DWHY='a loop over it must not be unrolled'
; RUN: sed 's/%r = load/%r = load volatile/' %s | %{stays} -DWHY='its address is used for more than plain accesses'
; Fast-math flags and approximate functions are no obstacle.
; RUN: sed 's/fadd float/fadd reassoc float/; s/@llvm.fabs.f32/@llvm.nvvm.sin.approx.f/' %s | %opt -S -passes='ptx-tune<arrays>' | not grep alloca
; GONE-COUNT-16: fadd float
; CHECK: stays in local memory: [[WHY]]
; CHECK: alloca
target triple = "nvptx64-nvidia-cuda"

define float @f(float %x, i32 %n) {
entry:
  %array = alloca [16 x float]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ %x, %entry ], [ %more, %loop ]
  %real = uitofp i32 %i to float
  %term = call float @llvm.fabs.f32(float %real)
  %more = fadd float %sum, %term
  %at = getelementptr inbounds float, ptr %array, i32 %i
  store float %more, ptr %at
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, 16
  br i1 %done, label %end, label %loop ; loop metadata
end:
  %last = getelementptr inbounds float, ptr %array, i32 15
  %r = load float, ptr %last
  ret float %r
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
