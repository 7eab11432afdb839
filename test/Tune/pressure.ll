; Arithmetic moves up to the loads that feed it; not if it is sometimes skipped, or may be undefined.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<pressure>' -pass-remarks=ptx-
; RUN: %{tune} %s -o %t.ll 2>&1 | grep 'moves up to its operands, which frees 6 registers'
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/^  br label %join/  ret i64 0/' %s | %{tune} 2>&1 | not grep remark
; RUN: sed 's/= mul/= udiv/' %s | %{tune} 2>&1 | not grep remark
; CHECK: %sum = add
; CHECK-NEXT: asm sideeffect "", "l"(i64 %sum)
; CHECK-NEXT: br i1 %clear
target triple = "nvptx64-nvidia-cuda"

define i64 @f(ptr %p, ptr %q, ptr %r, ptr %s, i1 %clear) {
entry:
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  %c = load i64, ptr %r
  %d = load i64, ptr %s
  br i1 %clear, label %side, label %join
side:
  store i64 0, ptr %p
  br label %join
join:
  %ab = mul i64 %a, %b
  %cd = mul i64 %c, %d
  %sum = add i64 %ab, %cd
  ret i64 %sum
}
