; Neighbouring indices are extended alike, but only one that is known not to be negative.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<indices>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'now share a pointer'
; RUN: grep 'sext i32 %k to i64' %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/zext nneg/zext/' %s | %{tune} | grep 'zext i32 %k'
; RUN: sed 's/nsw i32 %k/nsw i32 %other/' %s | %{tune} | grep 'zext nneg i32 %k'
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr %p, i32 %k, i32 %other) {
  %first = zext nneg i32 %k to i64
  %from = getelementptr inbounds float, ptr %p, i64 %first
  %x = load float, ptr %from
  %next = add nsw i32 %k, 1
  %second = sext i32 %next to i64
  %to = getelementptr inbounds float, ptr %p, i64 %second
  store float %x, ptr %to
  ret void
}
