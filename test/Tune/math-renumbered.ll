; llvm-link calls its second private copy of __nv_exp "__nv_exp2". That is no
; power of two.
; RUN: %opt -passes='ptx-tune<math>' -S %s | FileCheck %s
; RUN: sed 's/@__nv_exp(/@other(/' %s | %opt -passes='ptx-tune<math>' -S | FileCheck %s --check-prefix=ALONE

target triple = "nvptx64-nvidia-cuda"

declare double @body(double)

define internal double @__nv_exp(double %x) alwaysinline {
  %r = call double @body(double %x)
  ret double %r
}

define internal double @__nv_exp2(double %x) alwaysinline {
  %r = call double @body(double %x)
  ret double %r
}

; CHECK: store double %r
; ALONE: store double 8.0
define ptx_kernel void @k(ptr %p) {
  %r = call double @__nv_exp2(double 3.0)
  store double %r, ptr %p
  ret void
}
