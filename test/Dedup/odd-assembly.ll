; Twins are built right whatever their assembly, and whatever else has a parameter's name.
; RUN: %llc -mcpu=sm_80 < %s | tee %t | FileCheck %s && %ptxas-verify < %t
; RUN: sed 's/x<2>/x<WARP_SZ>/' %s | %llc -mcpu=sm_80 | tee %t | FileCheck %s && %ptxas-verify < %t
; CHECK-LABEL: .entry b(
; CHECK: [b_param_0]
; CHECK-LABEL: .entry d(
; CHECK: call.uni second
target triple = "nvptx64-nvidia-cuda"

@a_param_0 = addrspace(1) global i32 0

define ptx_kernel void @a(i32 %x) {
  call void asm sideeffect "{ .reg .b32 x<2>; mov.b32 x1, $0; }", "r"(i32 %x)
  ret void
}
define ptx_kernel void @b(i32 %x) {
  call void asm sideeffect "{ .reg .b32 x<2>; mov.b32 x1, $0; }", "r"(i32 %x)
  ret void
}

; Each has a counter of its own.
define internal void @first() noinline {
  call void asm sideeffect "{ .global.u32 n; red.global.add.u32 [n], 1; }", ""()
  ret void
}
define internal void @second() noinline {
  call void asm sideeffect "{ .global.u32 n; red.global.add.u32 [n], 1; }", ""()
  ret void
}
define ptx_kernel void @c() {
  call void @first()
  ret void
}
define ptx_kernel void @d() {
  call void @second()
  ret void
}
