; An atomic with a scope gets its space, and keeps its scope and order.
; RUN: %opt -S -passes='ptx-tune<atomic-spaces>' %s | tee %t.ll | FileCheck %s --check-prefix=IR
; LLVM 20 compiles no memory operand.
; RUN: llvm-extract --delete --func=memoryOperand %t.ll | llc -mcpu=sm_80 | tee %t | FileCheck %s
; RUN: %ptxas-verify < %t
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 8

; CHECK: atom{{(.relaxed)?}}.cta.global.add.f32
; CHECK: atom{{(.relaxed)?}}.sys.shared.cas.b64
; CHECK: atom{{(.relaxed)?}}.cta.shared.max.s32
; CHECK: atom.release.gpu.global.add.noftz.f16x2
; CHECK: atom{{(.relaxed)?}}.cta.inc.u32
; CHECK: red.add.u32 {{.*}}; red.add.u32
define ptx_kernel void @k(ptr %p, i1 %which) {
  %tile = addrspacecast ptr addrspace(3) @tile to ptr
  %either = select i1 %which, ptr %tile, ptr %p
  call float @llvm.nvvm.atomic.add.gen.f.cta.f32.p0(ptr %p, float 1.0)
  call i64 @llvm.nvvm.atomic.cas.gen.i.sys.i64.p0(ptr %tile, i64 0, i64 1)
  call i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p0(ptr %tile, i32 -1)
  call i32 asm sideeffect "{ atom.release.gpu.add.noftz.f16x2 $0,[$1],$2; }\0A", "=r,l,r,~{memory}"(ptr %p, i32 0)
  call i32 @llvm.nvvm.atomic.inc.gen.i.cta.i32.p0(ptr %either, i32 9)
  call void asm sideeffect "red.add.u32 [$0], 1; red.add.u32 [$0+4], 1;", "l,~{memory}"(ptr %tile)
  ret void
}

; IR-LABEL: @memoryOperand(
; IR: "red.add.u32 [$1], 1;", "=*m,l"
define ptx_kernel void @memoryOperand(ptr %p) {
  call void asm sideeffect "red.add.u32 [$1], 1;", "=*m,l"(ptr elementtype(i32) %p, ptr %p)
  ret void
}
