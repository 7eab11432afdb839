; A constant expression that comes twice from one block is expanded once.
; RUN: %opt -S -passes='ptx-short-ptr<shared>' %s | FileCheck %s
; CHECK: phi i64 [ [[ONE:.*]], %entry ], [ [[ONE]], %entry ], [ 0, %other ]
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global i32 undef

define ptr addrspace(3) @f(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  br label %join
join:
  %p = phi ptr addrspace(3) [ getelementptr (i8, ptr addrspace(3) @tile, i64 -8), %entry ], [ getelementptr (i8, ptr addrspace(3) @tile, i64 -8), %entry ], [ null, %other ]
  ret ptr addrspace(3) %p
dead:
  %self = getelementptr i8, ptr addrspace(3) %self, i64 1
  ret ptr addrspace(3) %self
}
