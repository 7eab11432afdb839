; ptxas adds the constants of a 32-bit address without wrapping: out by 2 GiB and
; back, it would take the access for one 4 GiB away. Such steps stay 64-bit.
; RUN: %opt -S -passes='ptx-short-ptr<shared>' %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @huge(
; CHECK: [[BACK:%.*]] = add i64 %far, -2147483648
; CHECK: call i32 asm "cvt.u32.u64 $0, $1;", "=r,l"(i64 [[BACK]])
define void @huge(ptr addrspace(3) %far) {
  %p = getelementptr i8, ptr addrspace(3) %far, i64 -2147483648
  store i32 0, ptr addrspace(3) %p
  ret void
}

; CHECK-LABEL: @small(
; CHECK-NOT: asm
; CHECK: getelementptr i8, ptr addrspace(3) {{.*}}, i64 -4096
define void @small(ptr addrspace(3) %near) {
  %p = getelementptr i8, ptr addrspace(3) %near, i64 -4096
  store i32 0, ptr addrspace(3) %p
  ret void
}
