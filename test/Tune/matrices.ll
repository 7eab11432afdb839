; A matrix load learns its address space where that is proved.
; RUN: %opt -S -passes='ptx-tune<matrices>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
; CHECK: %shared = call {{.*}}.stride.s32.p3(ptr addrspace(3)
; CHECK: %global = call {{.*}}.stride.s32.p1(ptr addrspace(1)
; CHECK: %unknown = call {{.*}}.stride.s32.p0(ptr %either
; RUN: %opt -S -passes='ptx-tune<matrices>' -pass-remarks-missed=ptx- %s 2>&1 | grep 'stays generic' | count 1
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [64 x i32] undef, align 32

define ptx_kernel void @k(ptr %in, i1 %which) {
  %tile = addrspacecast ptr addrspace(3) @tile to ptr
  %either = select i1 %which, ptr %tile, ptr %in
  %shared = call { i32, i32 } @llvm.nvvm.wmma.m8n8k32.load.c.row.stride.s32.p0(ptr %tile, i32 8)
  %global = call { i32, i32 } @llvm.nvvm.wmma.m8n8k32.load.c.row.stride.s32.p0(ptr %in, i32 8)
  %unknown = call { i32, i32 } @llvm.nvvm.wmma.m8n8k32.load.c.row.stride.s32.p0(ptr %either, i32 8)
  ret void
}
