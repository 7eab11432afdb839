; Where a short form of a math function would be wrong.
; RUN: %opt -passes='ptx-tune<math>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

declare float @__nv_powf(float, float)
declare double @__nv_pow(double, double)
declare float @__nv_expf(float)

; For one base, the product overflows and the power is many ulp short of that.
; CHECK-LABEL: @earlyOverflow(
; CHECK: @__nv_powf(float %x, float -2.1
; CHECK: @__nv_pow(double %y, double -1.1
; CHECK-NOT: @__nv_pow
; CHECK: ret void
define void @earlyOverflow(float %x, double %y, ptr %out) {
  %a = call float @__nv_powf(float %x, float -21.0)
  store volatile float %a, ptr %out
  %b = call double @__nv_pow(double %y, double -11.0)
  store volatile double %b, ptr %out
  %c = call float @__nv_powf(float %x, float -11.0)
  store volatile float %c, ptr %out
  ret void
}

; Both zeros give +inf, so their signs do not excuse -inf.
; CHECK-LABEL: @reciprocalRoot(
; CHECK: [[ROOT:%.*]] = call afn float @llvm.sqrt
; CHECK: @llvm.fabs.f32(float [[ROOT]])
define float @reciprocalRoot(float %x) {
  %r = call nsz afn float @__nv_powf(float %x, float -0.5)
  ret float %r
}

; 16777217 is odd, and its float is even.
; CHECK-LABEL: @roundedExponent(
; CHECK: fmul {{.*}}%y, 5.0
define float @roundedExponent(float %x, i32 %n) {
  %y = sitofp i32 %n to float
  %r = call fast float @__nv_powf(float %x, float %y)
  ret float %r
}

; CHECK-LABEL: @exactExponent(
; CHECK-NOT: @llvm.floor
; CHECK: @llvm.copysign
define float @exactExponent(float %x, i16 %n) {
  %y = sitofp i16 %n to float
  %r = call fast float @__nv_powf(float %x, float %y)
  ret float %r
}

; CHECK-LABEL: @countedExponent(
; CHECK: @llvm.copysign
define void @countedExponent(float %x, i32 %n, ptr %out) {
entry:
  %step = sitofp i32 %n to float
  br label %loop
loop:
  %y = phi float [ 1.0, %entry ], [ %next, %loop ]
  %r = call fast float @__nv_powf(float %x, float %y)
  store volatile float %r, ptr %out
  %next = call float @llvm.fmuladd.f32(float %step, float 2.0, float %y)
  br label %loop
}

; The call has the flags of a wrapper, and the note those of its caller.
; CHECK-LABEL: @strictCaller(
; CHECK-NEXT: [[EXP:%.*]] = call fast float @__nv_expf(float %x)
; CHECK-NEXT: ret float [[EXP]]
define float @strictCaller(float %x) {
  %c = call fast float @__nv_expf(float %x)
  %r = call float asm "mov.f32 $0, $2; // ptx-tune: result of __nv_expf", "=f,f,f"(float %x, float %c)
  ret float %r
}

define float @__nv_erff(float %x) {
  ret float %x
}
define float @__nv_erfcf(float noundef %x) alwaysinline {
  ret float %x
}

; CHECK-LABEL: @ownFunctions(
; CHECK-NEXT: call float @__nv_erff(
; CHECK-NEXT: call float @__nv_erfcf(
define float @ownFunctions() {
  %a = call float @__nv_erff(float 1.0)
  %b = call float @__nv_erfcf(float 1.0)
  %r = fadd float %a, %b
  ret float %r
}
