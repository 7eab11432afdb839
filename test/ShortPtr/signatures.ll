; Parameters and results keep their sizes, however the function is called.
; RUN: %opt -S -passes='ptx-short-ptr<shared>' %s | FileCheck %s
; RUN: %llc -mcpu=sm_80 < %s | tee %t | FileCheck %s --check-prefix=PTX && %ptxas-verify < %t
; PTX: .entry k(
; PTX-NEXT: .param .u64 k_param_0,
; PTX-NEXT: .param .align 8 .b8 k_param_1[16],
target triple = "nvptx64-nvidia-cuda"

%span = type { ptr addrspace(3), i32 }

; Memory reached through an integer is not argument memory.
; CHECK: declare noundef i64 @elsewhere(i64) [[READS:#[0-9]+]]
declare noundef nonnull ptr addrspace(3) @elsewhere(ptr addrspace(3) align 4) memory(argmem: read)
declare void @variadic(i32, ...)

; CHECK: define ptx_kernel void @k(i64 %p, ptr byval(%span.wide) align 8 %s, ptr %f)
; CHECK: %q = call i64 @elsewhere(i64 %p)
; CHECK: call void %f(%span.wide zeroinitializer, i64 %q)
; CHECK: call void (i32, ...) @variadic(i32 1, i64 %q)
; CHECK: call void asm sideeffect "st.shared.u32 [$0], 1;", "l"(i64 %q)
; CHECK: attributes [[READS]] = { memory(read
define ptx_kernel void @k(ptr addrspace(3) %p, ptr byval(%span) align 8 %s, ptr %f) {
  %q = call ptr addrspace(3) @elsewhere(ptr addrspace(3) align 4 %p)
  call void %f(%span zeroinitializer, ptr addrspace(3) %q)
  call void (i32, ...) @variadic(i32 1, ptr addrspace(3) %q)
  call void asm sideeffect "st.shared.u32 [$0], 1;", "l"(ptr addrspace(3) %q)
  ret void
}
