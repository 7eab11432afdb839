; Edges into empty unreachable blocks go, so that no instruction is needed.
; RUN: %opt -S -mcpu=sm_90 -passes=ptx-lower-unreachable %s | tee %t | FileCheck %s --implicit-check-not=unreachable --implicit-check-not=@llvm.nvvm.exit
; RUN: llc -mcpu=sm_90 < %t | %ptxas-verify
source_filename = "a"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @covered(
; CHECK: switch i32 %op, label %twice [
; CHECK-NEXT: i32 0, label %once
; CHECK-NEXT: ]
; CHECK: phi i32 {{(\[ 8, %once \], \[ 7, %entry \]|\[ 7, %entry \], \[ 8, %once \])$}}
define i32 @covered(i32 %op) {
entry:
  switch i32 %op, label %never [ i32 0, label %once
                                 i32 1, label %twice
                                 i32 2, label %twice
                                 i32 3, label %never ]
once:
  br label %twice
twice:
  %r = phi i32 [ 7, %entry ], [ 7, %entry ], [ 8, %once ]
  ret i32 %r
never:
  unreachable
}

; CHECK-LABEL: @chain(
; CHECK-NEXT: br label %work
define void @chain(i32 %x) {
  %bad = icmp eq i32 %x, 0
  br i1 %bad, label %first, label %work
first:
  br label %second
second:
  unreachable
work:
  ret void
}
