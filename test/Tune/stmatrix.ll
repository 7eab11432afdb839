; ldmatrix and stmatrix exist for shared memory alone.
; REQUIRES: hook
; RUN: %opt -S -passes='ptx-tune<matrices>' %s | FileCheck %s
; RUN: sed '/%%p,/d' %s | %llc -mcpu=sm_90 -mattr=+ptx80 | tee %t | grep 'matrix.*\.shared' | count 2 && %ptxas-verify < %t
; CHECK: @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3)
; CHECK: @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3)
; CHECK: @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %p,
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [64 x i32] undef, align 16

define ptx_kernel void @k(ptr %p) {
  %tile = addrspacecast ptr addrspace(3) @tile to ptr
  %row = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %tile)
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %tile, i32 %row)
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %p, i32 %row)
  ret void
}
