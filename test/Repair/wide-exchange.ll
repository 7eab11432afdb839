; The back end crashes on a sequentially consistent exchange of 128 bits.
; RUN: %llc -mcpu=sm_90 -mattr=+ptx87 < %s | tee %t | FileCheck %s && %ptxas-verify < %t
; CHECK: fence.sc.sys;
; CHECK: atom.relaxed.sys{{.*}}.exch.b128
; CHECK: fence.acq_rel.sys;
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p) {
  %old = atomicrmw xchg ptr %p, i128 1 seq_cst, align 16
  ret void
}
