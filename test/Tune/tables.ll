; A constant table is read through a generic pointer if each lane has loaded its own index.
; DEFINE: %{tune} = %opt -mcpu=sm_80 -S -passes='ptx-tune<tables>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep "'table' is read through the L1 cache"
; RUN: llc -mcpu=sm_80 %t.ll -o %t.ptx
; RUN: FileCheck %s --implicit-check-not=ld.const < %t.ptx
; RUN: %ptxas-verify < %t.ptx
; RUN: sed 's/call i32 .*tid.x()/add i32 %n, 1/' %s | %{tune} | llc -mcpu=sm_80 | grep ld.const
; RUN: sed 's/256 x/2 x/' %s | %{tune} | llc -mcpu=sm_80 | grep ld.const
; CHECK: cvta.const
; CHECK: ld.{{[bu]}}32
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) externally_initialized global [256 x i32] zeroinitializer

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %lane
  %index = load i32, ptr addrspace(1) %own
  %at = getelementptr inbounds i32, ptr addrspace(4) @table, i32 %index
  %x = load i32, ptr addrspace(4) %at
  store i32 %x, ptr addrspace(1) %own
  ret void
}
