; Each step adds one rewrite that changes one kernel, and so does a choice for
; that kernel. Of all the default rewrites, only one changes these two.
; REQUIRES: ptxas
; DEFINE: %{compile} = %llc -mcpu=sm_80 %s -o - -ptx-passes
; DEFINE: %{widths} = sed -n 's/.*st.volatile.shared.*\[%%\([a-z]*\).*/\1/p' | xargs | grep -x
; RUN: %{compile}='ptx-bisect<limit=0>,ptx-default' | diff - <(llc -mcpu=sm_80 < %s)
; RUN: %{compile}='ptx-bisect<limit=1>,ptx-default' 2>%t | %{widths} 'r rd' && grep "step 1 of 2 is short-ptr in 'a'" %t
; RUN: %{compile}='ptx-bisect<limit=99>,ptx-default' 2>%t | diff - <(%{compile}=ptx-default) && grep "step 2 of 2" %t
; RUN: %{compile}='ptx-kernel<name=a;no-short-ptr>,ptx-default' | tee %t | %{widths} 'rd r' && %ptxas-verify < %t
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [8 x i32] undef

define ptx_kernel void @a(i64 %i) {
  %at = getelementptr i32, ptr addrspace(3) @tile, i64 %i
  store volatile i32 1, ptr addrspace(3) %at
  ret void
}

define ptx_kernel void @b(i64 %i) {
  %at = getelementptr i32, ptr addrspace(3) @tile, i64 %i
  store volatile i32 2, ptr addrspace(3) %at
  ret void
}
