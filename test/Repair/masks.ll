; A ptrmask of a stack variable, as LTO leaves of va_arg, crashes stock llc 22.
; RUN: %opt -S -mcpu=sm_90 -passes='ptx-repair<masks>' %s | llc -mcpu=sm_90 | tee %t | FileCheck %s && %ptxas-verify < %t
; CHECK: and.b64 [[ALIGNED:%rd[0-9]+]], {{.*}}, -32;
; CHECK: ld.{{.*}}[[[ALIGNED]]+8];
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(3) %in, ptr %out, i64 %i) {
  %buffer = alloca [4 x i64], align 8
  %value = load i64, ptr addrspace(3) %in
  %place = getelementptr i64, ptr %buffer, i64 %i
  store i64 %value, ptr %place
  %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %buffer, i64 -32)
  %next = getelementptr i8, ptr %aligned, i64 8
  %read = load i64, ptr %next
  store i64 %read, ptr %out
  ret void
}
