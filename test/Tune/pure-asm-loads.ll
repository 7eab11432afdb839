; A load that is set free stays under its condition: its address may be null.
; RUN: %opt -passes='ptx-tune<pure-asm>' -S %s | tee %t | %llc -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
; RUN: %if hook %{ FileCheck %s --check-prefix=FREE < %t %}
target triple = "nvptx64-nvidia-cuda"

; CHECK: // %read
; CHECK: ld.global.nc
; FREE: "=r,l"(ptr %p) [[PURE:#[0-9]+]]
; FREE: [[PURE]] = { nofree nosync nounwind willreturn memory(none) }
define void @guarded(ptr %p, ptr %flag) {
entry:
  br label %loop
loop:
  %state = load volatile i32, ptr %flag
  switch i32 %state, label %loop [ i32 1, label %read
                                   i32 2, label %done ]
read:
  %word = call i32 asm "ld.global.nc.b32 $0, [$1];", "=r,l"(ptr %p) convergent nounwind memory(none)
  store volatile i32 %word, ptr %flag
  br label %loop
done:
  ret void
}
