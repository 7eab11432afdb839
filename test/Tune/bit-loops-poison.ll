; A loop that ends in its first round has not used its step or its word yet.
; RUN: %opt -passes='ptx-tune<bit-loops>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @step(
; CHECK-NOT: phi
; CHECK: freeze i32 %step
define i32 @step(i32 noundef %x, i32 %step) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %next = lshr i32 %rest, 1
  %ends = icmp eq i32 %rest, 0
  br i1 %ends, label %done, label %loop
done:
  ret i32 %sum
}

; CHECK-LABEL: @word(
; CHECK-NOT: phi
; CHECK: freeze i32 %word
; CHECK: @llvm.ctpop
define i32 @word(i32 %word, i32 noundef %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %moved = lshr i32 %word, %i
  %bit = and i32 %moved, 1
  %more = add i32 %sum, %bit
  %next = add i32 %i, 1
  %ends = icmp eq i32 %i, %count
  br i1 %ends, label %done, label %loop
done:
  ret i32 %sum
}
