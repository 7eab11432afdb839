; A variadic function keeps its signature, though LLVM 23 gives it a local pointer.
; RUN: %llc -mcpu=sm_90 -ptx-passes='ptx-short-ptr<local>' < %s | tee %t | FileCheck %s && %ptxas-verify < %t
; CHECK: .param .{{[bu]}}64 first_param_1
target triple = "nvptx64-nvidia-cuda"

define i32 @first(i32 %count, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %arguments = load ptr, ptr %list
  %value = load i32, ptr %arguments
  ret i32 %value
}

define ptx_kernel void @k(ptr %out) {
  %value = call i32 (i32, ...) @first(i32 1, i32 7)
  store i32 %value, ptr %out
  ret void
}
