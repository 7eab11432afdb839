; LLVM 23 calls a function nosync though it waits on a volatile flag. No read
; moves past such a call, as it does past one that only computes.
; RUN: %opt -S -mcpu=sm_90 -passes='ptx-tune<temporaries>' %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

declare void @handshake(ptr) nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @compute(ptr) nosync nounwind memory(argmem: readwrite)

@row = addrspace(1) global [40 x i32] zeroinitializer
@flag = addrspace(1) global i32 0

; CHECK-LABEL: @waits(
; CHECK: @llvm.memcpy
define i32 @waits(i64 %i) {
  %copy = alloca [40 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 addrspacecast (ptr addrspace(1) @row to ptr), i64 160, i1 false)
  call void @handshake(ptr addrspacecast (ptr addrspace(1) @flag to ptr))
  %at = getelementptr i32, ptr %copy, i64 %i
  %value = load i32, ptr %at
  ret i32 %value
}

; CHECK-LABEL: @computes(
; CHECK-NOT: @llvm.memcpy
; CHECK: ret i32
define i32 @computes(i64 %i) {
  %copy = alloca [40 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 addrspacecast (ptr addrspace(1) @row to ptr), i64 160, i1 false)
  call void @compute(ptr addrspacecast (ptr addrspace(1) @flag to ptr))
  %at = getelementptr i32, ptr %copy, i64 %i
  %value = load i32, ptr %at
  ret i32 %value
}
