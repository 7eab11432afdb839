; Once the array is gone, a row must still be read before the store that may overwrite it.
; RUN: %opt -S -mcpu=sm_80 -passes='ptx-tune<arrays>' %s | FileCheck %s --implicit-check-not='store <32'
; RUN: %opt -mcpu=sm_80 -passes='ptx-tune<arrays>' %s | llc -mcpu=sm_80 | %ptxas-verify
; CHECK: @llvm.memcpy{{.*}}, ptr align 4 %in,
; CHECK: memmove_bwd_loop
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr %in, ptr %out) {
entry:
  %rows = alloca [2 x <32 x i32>], align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds <32 x i32>, ptr %in, i64 %i
  %row = load <32 x i32>, ptr %from, align 4
  %at = getelementptr inbounds <32 x i32>, ptr %rows, i64 %i
  store <32 x i32> %row, ptr %at, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %end, label %loop
end:
  %second = getelementptr inbounds <32 x i32>, ptr %rows, i64 1
  %a = load <32 x i32>, ptr %second, align 4
  store <32 x i32> %a, ptr %out, align 4
  %b = load <32 x i32>, ptr %rows, align 4
  store <32 x i32> %b, ptr %in, align 4
  ret void
}
