; A loop that turns out to be short is left to LLVM.
; RUN: %opt -S -passes='ptx-tune<counted>' %s | tee %t | grep ' = load' | count 1
; RUN: llc -mcpu=sm_80 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"
define void @f(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  %few = icmp ult i32 %n, 3
  br i1 %few, label %outer, label %end
outer:
  br i1 %c, label %other, label %loop
other:
  store volatile i32 0, ptr %q
  br label %loop
loop:
  %i = phi i32 [ 0, %outer ], [ 0, %other ], [ %next, %loop ]
  %sum = phi i32 [ 0, %outer ], [ 1, %other ], [ %more, %loop ]
  %at = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %at
  %more = add i32 %sum, %x
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %latch, label %loop
latch:
  store volatile i32 %more, ptr %q
  %again = icmp ne i32 %more, 0
  br i1 %again, label %outer, label %end
end:
  ret void
}
