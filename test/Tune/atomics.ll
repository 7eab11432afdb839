; Compare-and-swap on shared memory gets block scope, unless a cluster may share it.
; RUN: %opt -S -passes='ptx-tune<atomics>' %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_90 -mattr=+ptx80 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"

@lock = addrspace(3) global i32 undef

; CHECK: %own = cmpxchg ptr addrspace(3) @lock, i32 0, i32 1 syncscope("block") seq_cst seq_cst
; CHECK: %global = cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
define ptx_kernel void @alone(ptr %p) {
  %own = cmpxchg ptr addrspace(3) @lock, i32 0, i32 1 seq_cst seq_cst
  %global = cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
  ret void
}

define ptr @neighbour(ptr %p) {
  %q = call ptr @llvm.nvvm.mapa(ptr %p, i32 1)
  ret ptr %q
}

; CHECK: %common = cmpxchg ptr addrspace(3) @lock, i32 0, i32 1 seq_cst seq_cst
define ptx_kernel void @clustered(ptr %p) {
  %q = call ptr @neighbour(ptr %p)
  %common = cmpxchg ptr addrspace(3) @lock, i32 0, i32 1 seq_cst seq_cst
  ret void
}
