; A short else-if chain becomes selects; not if an arm may be undefined, or all lanes agree.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<selects>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'become selects'
; RUN: FileCheck %s --implicit-check-not='br ' < %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/%b = xor/%b = udiv/' %s | %{tune} | grep 'br i1' | count 2
; RUN: sed 's/call i32 .*tid.x()/add i32 %n, 1/' %s | %{tune} | grep 'br i1' | count 2
; CHECK: [[REST:%.*]] = select i1 %middle, i32 %b, i32 %c
; CHECK: select i1 %low, i32 %a, i32 [[REST]]
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %s, i32 %t, i32 %n) {
entry:
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp slt i32 %x, %s
  br i1 %low, label %first, label %test
test:
  %middle = icmp slt i32 %x, %t
  br i1 %middle, label %second, label %third
first:
  %a = mul i32 %x, %t
  br label %join
second:
  %b = xor i32 %x, %s
  br label %join
third:
  %c = sub i32 %t, %s
  br label %join
join:
  %y = phi i32 [ %a, %first ], [ %b, %second ], [ %c, %third ]
  store i32 %y, ptr %out
  ret void
}
