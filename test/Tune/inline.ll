; A call that LLVM has left is inlined, unless the user or recursion forbids it.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<inline>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep "inlined 'scale' into 'k'"
; RUN: not grep 'call .*@scale' %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
; RUN: sed 's/i32 %x) {/i32 %x) noinline {/' %s | %{tune} | grep 'call .*@scale' | count 2
; RUN: sed 's/mul i32 %old, %x/call i32 @scale(ptr null, i32 %old)/' %s | %{tune} -pass-remarks-missed=ptx- -disable-output 2>&1 | grep "stays a call in 'k': a recursion"
target triple = "nvptx64-nvidia-cuda"

define internal i32 @scale(ptr %p, i32 %x) {
  %old = load i32, ptr %p
  %new = mul i32 %old, %x
  ret i32 %new
}

define ptx_kernel void @k(ptr %p, ptr %q) {
  %a = call i32 @scale(ptr %p, i32 3)
  %b = call i32 @scale(ptr %q, i32 %a)
  store i32 %b, ptr %p
  ret void
}
