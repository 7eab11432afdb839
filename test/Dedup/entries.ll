; Under llc the back end compiles one twin, and the PTX is that of stock llc but for labels.
; RUN: %llc -mcpu=sm_80 -ptx-passes=ptx-dedup-kernels -asm-verbose=false -pass-remarks=ptx- %s -o %t.ptx 2>&1 | FileCheck %s
; RUN: llc -mcpu=sm_80 -asm-verbose=false < %s | sed -E 's/BB[0-9]+/BB/; /demoted/d; s/[ab]_tile/tile/' > %t.stock
; RUN: sed -E 's/BB[0-9]+/BB/; /demoted/d; s/[ab]_tile/tile/' %t.ptx | diff - %t.stock
; RUN: %ptxas-verify < %t.ptx
; CHECK: 'b.c' is a twin of 'a': their code is generated once
;
; Where the output is not PTX, each kernel is compiled.
; RUN: %llc -mcpu=sm_80 -stop-after=finalize-isel < %s | grep 'ST_i32' | count 2
target triple = "nvptx64-nvidia-cuda"

@a_tile = internal addrspace(3) global i32 undef
@b_tile = internal addrspace(3) global i32 undef

define ptx_kernel void @a(i1 %go) {
  br i1 %go, label %work, label %end
work:
  store volatile i32 1, ptr addrspace(3) @a_tile
  br label %end
end:
  ret void
}

define internal ptx_kernel void @b.c(i1 %go) {
  br i1 %go, label %work, label %end
work:
  store volatile i32 1, ptr addrspace(3) @b_tile
  br label %end
end:
  ret void
}
