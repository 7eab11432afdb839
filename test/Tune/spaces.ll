; A loaded pointer is global unless the kernel stores another kind.
; RUN: %opt -S -passes='ptx-tune<spaces>' %s | llc -mcpu=sm_80 | tee %t | FileCheck %s
; RUN: %ptxas-verify < %t
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef
@stored = internal addrspace(3) global [64 x i32] undef

; CHECK-LABEL: .entry loaded(
; CHECK: st.global.{{[bu]}}32
define ptx_kernel void @loaded(ptr %rows) {
  store i32 1, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  %row = load ptr, ptr %rows
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: .entry storesShared(
; CHECK: st.{{[bu]}}32
define ptx_kernel void @storesShared(ptr %rows, ptr %slot) {
  store ptr addrspacecast (ptr addrspace(3) @stored to ptr), ptr %slot
  %row = load ptr, ptr %rows
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: .entry storesLocal(
; CHECK: st.{{[bu]}}32
define ptx_kernel void @storesLocal(ptr %rows, ptr %slot) {
  %own = alloca i32
  store ptr %own, ptr %slot
  %row = load ptr, ptr %rows
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: .func unknownCaller(
; CHECK: st.{{[bu]}}32
define void @unknownCaller(ptr %rows) {
  %row = load ptr, ptr %rows
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: .entry orNull(
; CHECK: st.shared
define ptx_kernel void @orNull(i1 %has, i64 %i) {
  %at = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %p = select i1 %has, ptr %at, ptr null
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry storesStartOfShared(
; CHECK: st.{{[bu]}}32
define ptx_kernel void @storesStartOfShared(ptr %rows, ptr %slot) {
  store ptr addrspacecast (ptr addrspace(3) null to ptr), ptr %slot
  %row = load ptr, ptr %rows
  store i32 1, ptr %row
  ret void
}

define weak void @replaceable(ptr %rows) {
  ret void
}

; CHECK-LABEL: .entry callsWeak(
; CHECK: st.{{[bu]}}32
define ptx_kernel void @callsWeak(ptr %rows) {
  call void @replaceable(ptr %rows)
  %row = load ptr, ptr %rows
  store i32 1, ptr %row
  ret void
}

; The list points into the caller's stack.
; CHECK-LABEL: .func {{.*}}variadic(
; CHECK: ld{{(.local)?}}.{{[bu]}}32
define internal i32 @variadic(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr nocapture %list)
  %next = load ptr, ptr %list
  %v = load i32, ptr %next
  ret i32 %v
}
