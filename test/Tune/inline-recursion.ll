; No frame grows where a recursion shares the stack; nor is `noduplicate` copied.
; DEFINE: %{inline} = %opt -disable-output -passes='ptx-tune<inline>' -pass-remarks=ptx- -pass-remarks-missed=ptx- 2>&1
; RUN: cat %s | %{inline} | tee %t | grep "'walk' stays a call in 'k': a recursion" && not grep inlined %t
; RUN: grep "'middle' gets no rewrite that costs registers: it may run in a recursion" %t
; RUN: sed '/; again$/d' %s | %{inline} | grep "inlined 'leaf' into 'middle'"
; RUN: sed '/; again$/d; s/internal void @middle/void @middle/' %s | %{inline} | grep "'leaf' stays a call in 'middle'"
; RUN: sed '/; again$/d; s/; attributes$/noduplicate/' %s | %{inline} | grep 'it cannot be copied'
target triple = "nvptx64-nvidia-cuda"

define internal void @leaf() {
  %frame = alloca [160 x i32]
  call void asm sideeffect "", "l"(ptr %frame) ; attributes
  ret void
}

define internal void @middle() {
  call void @leaf()
  ret void
}

define internal void @walk() {
  call void @middle()
  call void @walk() ; again
  ret void
}

define ptx_kernel void @k() {
  call void @walk()
  ret void
}
