; Each read-modify-write atomic keeps its order and scope, in the form that the SM has.
; DEFINE: %{check} = tee %t | FileCheck %s %majors --implicit-check-not=fence --implicit-check-not=membar
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 -asm-verbose=false < %s | %{check} && %ptxas-verify < %t
; RUN: %llc -O0 -mcpu=sm_70 -mattr=+ptx70 < %s | %ptxas-verify
; RUN: %opt -S -mcpu=sm_60 -mattr=+ptx70 -passes=ptx-repair %s | llc -mcpu=sm_60 -mattr=+ptx70 | tee %t | FileCheck %s --check-prefix=PASCAL && %ptxas-verify < %t
; RUN: %opt -S -mcpu=sm_50 -mattr=+ptx70 -passes=ptx-repair %s | llc -mcpu=sm_50 -mattr=+ptx70 | %ptxas-verify
; RUN: %opt -S -mcpu=sm_90 -passes=ptx-repair < %s > %t && %opt -S -mcpu=sm_90 -passes=ptx-repair < %t | diff - <(opt -S -mcpu=sm_90 < %t)
; RUN: %opt -S -passes=ptx-repair -pass-remarks-missed=ptx- %s 2>&1 | grep 'no SM is named'
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global i32 undef

; CHECK-LABEL: .entry orders(
; CHECK: atom.release.sys.global.add.u32
; CHECK: atom.acquire.gpu.global.max.u64
; CHECK: atom.acq_rel.cta.shared.exch.b32
; CHECK: fence.sc.cluster;
; CHECK: atom.acquire.cluster.global.add.f32
; CHECK: atom.relaxed.sys.global.add.u32
; BEFORE23: atom.release.gpu.global.and.b32
; FROM23: fence.acq_rel.gpu;
; FROM23: atom.relaxed.gpu.global.and.b32
; PASCAL-LABEL: .entry orders(
; PASCAL: membar.sys;
; PASCAL: atom.sys.global.add.u32
; PASCAL: atom.gpu.global.max.u64
; PASCAL: membar.gl;
define ptx_kernel void @orders(ptr %p) {
  %a = atomicrmw add ptr %p, i32 1 release
  %b = atomicrmw umax ptr %p, i64 1 syncscope("device") acquire
  %c = atomicrmw xchg ptr addrspace(3) @tile, i32 1 syncscope("block") acq_rel
  %d = atomicrmw fadd ptr %p, float 1.0 syncscope("cluster") seq_cst
  %e = atomicrmw sub ptr %p, i32 1 monotonic
  %f = atomicrmw and ptr %p, i8 1 syncscope("device") release
  ret void
}

; REQUIRES: hook
; What asks for no more than a plain atom gives, or what LLVM has right, is left to it.
; RUN: %opt -S -mcpu=sm_90 -passes=ptx-repair %s | FileCheck %s --check-prefix=LEFT
; LEFT-LABEL: @enough(
; LEFT-NOT: asm
; LEFT: ret void
; FROM23-LABEL: .entry enough(
; FROM23: fence.acq_rel.gpu;
; PASCAL-LABEL: .entry enough(
; PASCAL: membar.gl;
; PASCAL: atom{{.*}}.cas.b32
define ptx_kernel void @enough(ptr %p) {
  %own = alloca i32
  %a = atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  %b = atomicrmw add ptr addrspace(3) @tile, i32 1 monotonic
  %c = atomicrmw nand ptr %p, i32 1 syncscope("device") release
  %d = cmpxchg ptr %p, i32 0, i32 1 syncscope("device") acquire acquire
  %e = atomicrmw add ptr %own, i32 1 seq_cst
  ret void
}

; PTX has no atomics on the stack.
; CHECK-LABEL: .entry maybeLocal(
; BEFORE23: isspacep.local
; CHECK: atom.release.sys.add.u32
define ptx_kernel void @maybeLocal(ptr %p, i1 %mine) {
  %own = alloca i32
  %either = select i1 %mine, ptr %own, ptr %p
  %a = atomicrmw add ptr %either, i32 1 release
  ret void
}
