; The back end copies a by-value parameter to the stack, forwards what was stored
; there, and infers spaces again. It must find no short pointer to compare.
; RUN: %llc -mcpu=sm_80 -ptx-passes='ptx-short-ptr<shared>' < %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

@word = internal addrspace(3) global i32 undef

; CHECK: setp.gt.u64
define ptx_kernel void @k(ptr byval(ptr) align 8 %slot, i64 %i, i64 %j, ptr %out) {
  store ptr addrspacecast (ptr addrspace(3) @word to ptr), ptr %slot
  %base = load ptr, ptr %slot
  %here = getelementptr i8, ptr %base, i64 %i
  %there = getelementptr i8, ptr %base, i64 %j
  %later = icmp ugt ptr %here, %there
  store i1 %later, ptr %out
  ret void
}
