; Only sm_100a and the sm_100f family reduce floats; the error names them.
; RUN: for sm in 100 120a; do %exits 1 %llc -mcpu=sm_$sm %s -o %t.ptx 2>&1 | FileCheck %s -DSM=$sm || exit 1; done
; RUN: for sm in 100a 100f; do %llc -mcpu=sm_$sm < %s | %ptxas-verify || exit 1; done
; CHECK: error: {{.*}}'k' uses redux.sync on f32, which needs sm_100a with PTX 8.6, or sm_100f with PTX 8.8 or {{.*}}; the target is sm_[[SM]] with
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(float %x) {
  call float asm sideeffect "redux.sync.max.abs.f32 $0, $1, 0xffff;", "=f,f"(float %x)
  ret void
}
