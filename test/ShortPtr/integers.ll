; Every integer that a program can see keeps its value, even after instcombine.
; RUN: %opt -S -passes='ptx-short-ptr<shared>,instcombine<no-verify-fixpoint>' %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [8 x i32] undef

; CHECK-LABEL: @roundTrip(
; CHECK-NEXT: ret i64 %x
define i64 @roundTrip(i64 %x) {
  %p = inttoptr i64 %x to ptr addrspace(3)
  %y = ptrtoint ptr addrspace(3) %p to i64
  ret i64 %y
}

; CHECK-LABEL: @sentinel(
; CHECK: icmp eq i64 %p, -1
define i1 @sentinel(ptr addrspace(3) %p) {
  %is = icmp eq ptr addrspace(3) %p, inttoptr (i64 -1 to ptr addrspace(3))
  ret i1 %is
}

; CHECK-LABEL: @farFromNull(
; CHECK-NEXT: ret i1 false
define i1 @farFromNull() {
  %p = getelementptr i8, ptr addrspace(3) null, i64 4294967296
  %is = icmp eq ptr addrspace(3) %p, null
  ret i1 %is
}

; CHECK-LABEL: @masked(
; CHECK: and i64 %p, -16
define ptr addrspace(3) @masked(ptr addrspace(3) %p) {
  %q = call ptr addrspace(3) @llvm.ptrmask.p3.i64(ptr addrspace(3) %p, i64 -16)
  ret ptr addrspace(3) %q
}

; CHECK-LABEL: @mayBeBefore(
; CHECK: call ptr asm "cvta.shared.u64 $0, $1;", "=l,l"(i64
define ptr @mayBeBefore(i64 %i) {
  %p = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  ret ptr %p
}

; CHECK-LABEL: @inside(
; CHECK-NOT: asm
; CHECK: addrspacecast ptr addrspace(3)
define ptr @inside(i64 %i) {
  %p = getelementptr inbounds nuw i8, ptr addrspace(3) @tile, i64 %i
  %generic = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %generic
}

; CHECK-LABEL: @nearEachOther(
; CHECK-NOT: add i64
; CHECK: icmp slt
define i1 @nearEachOther(i64 %i, i64 %j) {
  %p = getelementptr inbounds i8, ptr addrspace(3) @tile, i64 %i
  %q = getelementptr inbounds i8, ptr addrspace(3) @tile, i64 %j
  %less = icmp ult ptr addrspace(3) %p, %q
  ret i1 %less
}
