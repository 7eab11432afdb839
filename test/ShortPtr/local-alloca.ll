; Stock llc crashes on an alloca in the local space. Any choice of spaces mends it.
; RUN: %opt -S -passes='ptx-short-ptr<const>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
; CHECK: [[SLOT:%.*]] = alloca [8 x i32], align 4{{$}}
; CHECK: addrspacecast ptr [[SLOT]] to ptr addrspace(5)
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(i32 %i) {
  %stack = alloca [8 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %stack, i32 %i
  store volatile i32 1, ptr addrspace(5) %at
  ret void
}
