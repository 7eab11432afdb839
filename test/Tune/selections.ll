; A choice between the addresses of local structs becomes one between their values.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<selections>' -pass-remarks=ptx-
; RUN: %{tune} %s -o %t.ll 2>&1 | grep 'chooses between local values'
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | %ptxas-verify
;
; Not beyond the end of a variable, from other memory, or if a variable escapes.
; RUN: sed 's/%least, i64 4/%least, i64 8/' %s | %{tune} 2>&1 | not grep remark
; RUN: sed 's/\[ %b, %entry/[ %out, %entry/' %s | %{tune} 2>&1 | not grep remark
; RUN: sed 's/; escape/store ptr %a, ptr %out/' %s | %{tune} 2>&1 | not grep remark
target triple = "nvptx64-nvidia-cuda"

; The store comes after the choice, and the copy must see it.
; CHECK-NOT: alloca
; CHECK-DAG: %late
; CHECK-NOT: load
; CHECK:     store {{.*}} %out
define void @least(ptr %out, i64 %x, i64 %y, i32 %late, i1 %tied, i1 %less) {
entry:
  %a = alloca [2 x i32], align 8
  %b = alloca [2 x i32], align 8
  store i64 %x, ptr %a
  store i64 %y, ptr %b
  ; escape
  br i1 %tied, label %second, label %done
second:
  %either = select i1 %less, ptr %a, ptr %b
  br label %done
done:
  %least = phi ptr [ %b, %entry ], [ %either, %second ]
  %own = getelementptr inbounds i8, ptr %a, i64 4
  store i32 %late, ptr %own
  %field = getelementptr inbounds i8, ptr %least, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %field, i64 4, i1 false)
  ret void
}
