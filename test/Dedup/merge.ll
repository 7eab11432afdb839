; Twins that each own a shared array, a constant and a callee get one body.
; RUN: %opt -S -passes=ptx-dedup-kernels < %s | tee %t | FileCheck %s --implicit-check-not=@b.
; RUN: %opt -S -passes=ptx-dedup-kernels < %t | diff - %t
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
; CHECK: define internal void @a.body(ptr %out, ptr align 4 %s) [[BODY:#[0-9]+]]
; CHECK: define ptx_kernel void @a(ptr %out, ptr byval(%A) align 4 %s) [[ENTRY:#[0-9]+]]
; CHECK-NEXT: call void @a.body(ptr %out, ptr %s)
; CHECK: define ptx_kernel void @b(ptr %result, ptr byval(%B) align 4 %s) [[ENTRY]]
; CHECK-NEXT: call void @a.body(ptr %result, ptr %s)
; CHECK-DAG: attributes [[BODY]] = { noinline }
; CHECK-DAG: attributes [[ENTRY]] = { "nvvm.maxntid"="64" }
;
; ptx-default does not slow kernels down by thin entries.
; RUN: %opt -S -passes=ptx-default -pass-remarks-missed=ptx-dedup %s 2>&1 | FileCheck %s --check-prefix=DEFAULT --implicit-check-not=.body
; DEFAULT: 'b' is a twin of 'a'; load the plugin into llc or clang
target triple = "nvptx64-nvidia-cuda"

%A = type { i32 }
%B = type { i32 }
@a.tile = internal addrspace(3) global i32 undef
@b.tile = internal addrspace(3) global i32 undef
@a.seven = private unnamed_addr addrspace(1) constant i32 7
@b.seven = private unnamed_addr addrspace(1) constant i32 7

define internal i32 @a.read() {
  %x = load i32, ptr addrspace(1) @a.seven
  ret i32 %x
}
define internal i32 @b.read() {
  %y = load i32, ptr addrspace(1) @b.seven
  ret i32 %y
}
define ptx_kernel void @a(ptr %out, ptr byval(%A) align 4 %s) "nvvm.maxntid"="64" {
  %x = call i32 @a.read()
  store volatile i32 %x, ptr addrspace(3) @a.tile
  store i32 %x, ptr %out
  ret void
}
define ptx_kernel void @b(ptr %result, ptr byval(%B) align 4 %s) "nvvm.maxntid"="64" {
  %y = call i32 @b.read()
  store volatile i32 %y, ptr addrspace(3) @b.tile
  store i32 %y, ptr %result
  ret void
}
