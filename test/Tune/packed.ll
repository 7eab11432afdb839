; Video instructions on all lanes become operations on the word.
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 < %s | tee %t | FileCheck %s && %ptxas-verify < %t
; RUN: %llc -mcpu=sm_60 -mattr=+ptx80 < %s | FileCheck %s --check-prefix=OLD
; OLD-NOT: lop3
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: saturated(
; CHECK-NOT: vadd4
; CHECK: prmt.b32 {{.*}} 0xba98
define i32 @saturated(i32 %a, i32 %b) {
  %r = call i32 asm "vadd4.u32.u32.u32.sat $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  ret i32 %r
}

; CHECK-LABEL: mask(
; CHECK-NOT: vset2
; CHECK: prmt.b32 {{.*}} 0xbb99
; CHECK-NOT: mul
define i32 @mask(i32 %a, i32 %b) {
  %ones = call i32 asm "vset2.s32.s32.ge $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  %r = mul i32 %ones, 65535
  ret i32 %r
}

; CHECK-LABEL: halves(
; CHECK: max.s16x2
define i32 @halves(i32 %a, i32 %b) {
  %r = call i32 asm "vmax2.s32.s32.s32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  ret i32 %r
}

; Some of the lanes, mixed signs, a sum of the lanes, and one that hardware has.
; CHECK-LABEL: others(
; CHECK: vadd4.u32.u32.u32.sat
; CHECK: vadd4.u32.s32.u32.sat
; CHECK: vmax4.u32.u32.u32.add
; CHECK: vabsdiff4.u32.u32.u32
define i32 @others(i32 %a, i32 %b) {
  %c = call i32 asm "vadd4.u32.u32.u32.sat $0.b10,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  %d = call i32 asm "vadd4.u32.s32.u32.sat $0,$1,$2,$3;", "=r,r,r,r"(i32 %c, i32 %b, i32 0)
  %e = call i32 asm "vmax4.u32.u32.u32.add $0,$1,$2,$3;", "=r,r,r,r"(i32 %d, i32 %b, i32 0)
  %r = call i32 asm "vabsdiff4.u32.u32.u32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %e, i32 %b, i32 0)
  ret i32 %r
}

; ptxas takes modifiers in any order.
; CHECK-LABEL: reordered(
; CHECK: vabsdiff4.sat.s32.s32.s32
define i32 @reordered(i32 %a, i32 %b) {
  %r = call i32 asm "vabsdiff4.sat.s32.s32.s32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  ret i32 %r
}
