; Assembly that only computes on its operands is not convergent.
; RUN: %opt -passes='ptx-tune<pure-asm>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @computes(
; CHECK-COUNT-3: ) [[PURE:#[0-9]+]]
; CHECK: sideeffect {{.*}}) [[VOLATILE:#[0-9]+]]
define void @computes(i32 %x) {
  %a = call i32 asm "{add.f16x2 $0,$1,$1;\0A}", "=r,r"(i32 %x) #0
  %b = call i32 asm "{.reg .f16 low,high; mov.b32 {low,high}, $1; mov.b32 $0, {high,low};}", "=r,r"(i32 %x) #0
  %c = call i32 asm "{.reg .pred p<2>; setp.eq.u32 p1, $1, 0; mov.b32 $0, 0; @!p1 mov.b32 $0, 0x10U;}", "=r,r"(i32 %x) #0
  %d = call i32 asm sideeffect "add.u32 $0, $1, 1;", "=r,r"(i32 %x) convergent nounwind
  ret void
}

; CHECK-LABEL: @doesMore(
; CHECK-COUNT-11: ) [[KEPT:#[0-9]+]]
define void @doesMore(i32 %x) {
  %shuffle = call i32 asm "add.u32 $0, $1, 1; shfl.sync.up.b32 $0, $0, 1, 0, -1;", "=r,r"(i32 %x) #0
  %clock = call i32 asm "mov.u32 $0, %clock;", "=r"() #0
  %sets = call i32 asm "add.cc.u32 $0, $1, 1;", "=r,r"(i32 %x) #0
  %reads = call i32 asm "addc.u32 $0, $1, 1;", "=r,r"(i32 %x) #0
  %label = call i32 asm "{here: mov.u32 $0, $1;}", "=r,r"(i32 %x) #0
  %declares = call i32 asm ".reg .b32 t; mov.u32 $0, $1;", "=r,r"(i32 %x) #0
  %foreign = call i32 asm "{.reg .b32 t;} mov.u32 $0, t;", "=r"() #0
  %guard = call i32 asm "@p mov.u32 $0, 1;", "=r"() #0
  %opens = call i32 asm "{mov.u32 $0, $1;", "=r,r"(i32 %x) #0
  %load = call i32 asm "ld.shared.u32 $0, [$1];", "=r,r"(i32 %x) #0
  %empty = call i32 asm "", "=r,0"(i32 %x) #0
  ret void
}

; CHECK-NOT: [[PURE]] = { convergent
; CHECK-DAG: [[PURE]] = { nofree nosync nounwind willreturn memory(none) }
; CHECK-DAG: [[VOLATILE]] = { nounwind }
; CHECK-DAG: [[KEPT]] = { convergent nounwind memory(none) }
attributes #0 = { convergent nounwind memory(none) }
