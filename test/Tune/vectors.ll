; The pieces of an aligned struct end up in one access.
; RUN: %opt -S -passes='ptx-tune<vectors>' %s | llc -mcpu=sm_80 | tee %t | FileCheck %s
; RUN: %ptxas-verify < %t
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry unequal(
; CHECK: st.global.v{{4.[buf]32|2.[bu]64}}
; CHECK-NOT: st.global
define ptx_kernel void @unequal(ptr %p, i32 %a, i32 %b, i64 %c) {
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %p8 = getelementptr inbounds i8, ptr %p, i64 8
  store i32 %a, ptr %p, align 16
  store i32 %b, ptr %p4, align 4
  store i64 %c, ptr %p8, align 8
  ret void
}

; CHECK-LABEL: .entry sunk(
; CHECK: ld.global.v2.{{[bu]}}64
; CHECK-NOT: ld.global
define ptx_kernel void @sunk(ptr %pairs, ptr %out, i64 %i) {
  %p = getelementptr inbounds { i64, i64 }, ptr %pairs, i64 %i
  %x = load i64, ptr %p, align 16
  %wanted = icmp sgt i64 %x, 0
  br i1 %wanted, label %then, label %done
then:
  %p8 = getelementptr inbounds i8, ptr %p, i64 8
  %y = load i64, ptr %p8, align 8
  store i64 %y, ptr %out
  br label %done
done:
  ret void
}

; The first word may be the last of its array.
; CHECK-LABEL: .entry noStruct(
; CHECK-COUNT-2: ld.global.{{[bu]}}64
define ptx_kernel void @noStruct(ptr %p, ptr %out) {
  %x = load i64, ptr %p, align 16
  %wanted = icmp sgt i64 %x, 0
  br i1 %wanted, label %then, label %done
then:
  %p8 = getelementptr inbounds i8, ptr %p, i64 8
  %y = load i64, ptr %p8, align 8
  store i64 %y, ptr %out
  br label %done
done:
  ret void
}
