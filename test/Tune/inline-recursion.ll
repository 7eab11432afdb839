; No frame moves into a recursion, whose stack is limited; nor is `noduplicate` copied.
; DEFINE: %{inline} = %opt -disable-output -passes='ptx-tune<inline>' -pass-remarks=ptx- -pass-remarks-missed=ptx- 2>&1
; RUN: cat %s | %{inline} | grep "'leaf' stays a call in 'walk': .*recursion"
; RUN: sed '/call void @walk/d' %s | %{inline} | grep "inlined 'leaf' into 'walk'"
; RUN: sed '/call void @walk/d; s/; attributes/noduplicate/' %s | %{inline} | grep 'it cannot be copied'
target triple = "nvptx64-nvidia-cuda"

declare void @use(ptr) ; attributes

define void @leaf() {
  %frame = alloca [160 x i32]
  call void @use(ptr %frame)
  ret void
}

define void @walk() {
  call void @leaf()
  call void @walk()
  ret void
}
