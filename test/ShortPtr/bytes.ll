; A pointer that becomes LLVM 23's bytes, or else an integer, still has all eight.
; RUN: sed "$( ((%major >= 23)) && echo 's/ptrtoint\|inttoptr/bitcast/; s/i64/b64/')" %s > %t.ll
; RUN: %llc -mcpu=sm_90 < %t.ll | tee %t | FileCheck %s && %ptxas-verify < %t
; CHECK: st.global.{{[bu]}}64
; CHECK: ld.volatile.global.{{[bu]}}64
; CHECK: st.shared.{{[bu]}}32 [%r{{[0-9]+}}]
target triple = "nvptx64-nvidia-cuda"

@words = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @k(ptr %out, ptr %in, i32 %i) {
  %word = getelementptr inbounds nuw i32, ptr addrspace(3) @words, i32 %i
  %sent = ptrtoint ptr addrspace(3) %word to i64
  store i64 %sent, ptr %out
  %got = load volatile i64, ptr %in
  %other = inttoptr i64 %got to ptr addrspace(3)
  store i32 %i, ptr addrspace(3) %other
  ret void
}
