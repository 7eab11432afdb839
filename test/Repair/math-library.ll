; Math that the back end lacks comes from libdevice: under llc at each level, opt and the library.
; REQUIRES: ptxas
; RUN: for level in -O0 -O3; do %llc -mcpu=sm_80 $level %s -o %t && FileCheck %s --check-prefixes=CHECK,APPROX < %t && %ptxas-verify < %t || exit 1; done
; RUN: %opt -mcpu=sm_80 -passes=ptx-repair %s | llc -mcpu=sm_80 | FileCheck %s %if hook %{ --check-prefixes=CHECK,APPROX %}
; RUN: test-api - < %s | FileCheck %s %if hook %{ --check-prefixes=CHECK,APPROX %}
; RUN: %exits 1 %llc -mcpu=sm_80 '-ptx-passes=ptx-default<libdevice=missing.bc>' %s -o %t 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: error: {{.*}} in function __nv_fmodf {{.*}}: frem needs libdevice
; MISSING: error: {{.*}} in function curve {{.*}}: llvm.exp needs libdevice: {{.*}}missing.bc
; MISSING: error: {{.*}} in function rest {{.*}}: frem needs libdevice
; MISSING-NOT: rough
target triple = "nvptx64-nvidia-cuda"

; The module's own copy may have been fitted to its callers, and is not used.
define internal float @__nv_expf(float %x) {
  ret float 0.0
}

; A front end's own may use the very operation, and must not come to call itself.
; CHECK-LABEL: .func {{.*}} __nv_fmodf(
; CHECK-NOT: call
; CHECK: ret;
define float @__nv_fmodf(float %x, float %y) {
  %r = frem float %x, %y
  ret float %r
}

; CHECK-NOT: .extern
; CHECK-LABEL: .entry curve(
; CHECK-COUNT-2: ex2.approx
define ptx_kernel void @curve(ptr %p) {
  %x = load <2 x half>, ptr %p
  %y = call <2 x half> @llvm.exp.v2f16(<2 x half> %x)
  store <2 x half> %y, ptr %p
  ret void
}

; An exact remainder takes a loop.
; CHECK-LABEL: .entry rest(
; CHECK: bra
define ptx_kernel void @rest(ptr %p, float %x, float %y) {
  %r = frem float %x, %y
  store float %r, ptr %p
  ret void
}

; CHECK-LABEL: .entry rough(
; APPROX-NOT: bra
; APPROX: sin.approx
; APPROX: tanh.approx
define ptx_kernel void @rough(ptr %p, float %x) {
  %sine = call afn float @llvm.sin.f32(float %x)
  %r = call afn float @llvm.tanh.f32(float %sine)
  store float %r, ptr %p
  ret void
}
