; Whatever is in memory keeps its size and offsets.
; RUN: %opt -S -passes='ptx-short-ptr<shared>' %s | FileCheck %s
; RUN: %llc -mcpu=sm_80 < %s | %ptxas-verify
; CHECK: target datalayout = "e-p3:32:32-
; CHECK: %record.wide = type { i8, i64, ptr addrspace(4), [2 x i64] }
; CHECK: @records = external addrspace(1) global [4 x %record.wide]
target triple = "nvptx64-nvidia-cuda"

%record = type { i8, ptr addrspace(3), ptr addrspace(4), [2 x ptr addrspace(3)] }
@records = external addrspace(1) global [4 x %record]

; CHECK-LABEL: @fields(
; CHECK: getelementptr %record.wide, ptr %r, i64 %i, i32 3, i32 1
; CHECK: [[W:%.*]] = load i64, ptr %at, align 8{{$}}
; CHECK: [[P:%.*]] = inttoptr i64 [[W]] to ptr addrspace(3)
; CHECK: store i32 1, ptr addrspace(3) [[P]]
; CHECK: store i64 [[W]], ptr addrspace(1) {{.*}}, align 8
define void @fields(ptr %r, i64 %i) {
  %at = getelementptr %record, ptr %r, i64 %i, i32 3, i32 1
  %p = load ptr addrspace(3), ptr %at, !nonnull !{}
  store i32 1, ptr addrspace(3) %p
  store ptr addrspace(3) %p, ptr addrspace(1) getelementptr (%record, ptr addrspace(1) @records, i64 1, i32 1)
  ret void
}

; CHECK-LABEL: @wholes(
; CHECK: load %record.wide
; CHECK: load <2 x i64>
; CHECK: insertvalue %record.wide %whole, i64
; CHECK: store %record.wide
define void @wholes(ptr %r, ptr %v) {
  %whole = load %record, ptr %r
  %both = load <2 x ptr addrspace(3)>, ptr %v
  %second = extractelement <2 x ptr addrspace(3)> %both, i32 1
  %changed = insertvalue %record %whole, ptr addrspace(3) %second, 1
  store %record %changed, ptr %r
  ret void
}

; CHECK-LABEL: @atomics(
; CHECK: atomicrmw xchg ptr %slot, i64 0 monotonic, align 8
; CHECK: cmpxchg ptr %slot, i64 0, i64 %old monotonic monotonic, align 8
define i1 @atomics(ptr %slot) {
  %old = atomicrmw xchg ptr %slot, ptr addrspace(3) null monotonic
  %pair = cmpxchg ptr %slot, ptr addrspace(3) null, ptr addrspace(3) %old monotonic monotonic
  %swapped = extractvalue { ptr addrspace(3), i1 } %pair, 1
  ret i1 %swapped
}
