; No frame grows on a stack of fixed size, wherever the recursion is.
; DEFINE: %{tune} = %opt -disable-output -passes='ptx-tune<pure-asm;alignment;inline>' -pass-remarks=ptx- -pass-remarks-missed=ptx-
; RUN: sed '/; again$/d' %s | %{tune} 2> %t
; RUN: grep "assembly in 'walk' involves no other thread" %t
; RUN: grep "variables of 'beside' are aligned" %t
; RUN: for next in walk other_name; do \
; RUN:   sed "s/@NEXT/@$next/" %s | %{tune} 2> %t && \
; RUN:   grep "'walk' gets no rewrite that costs registers" %t && \
; RUN:   not grep 'no other thread\|are aligned' %t || exit 1; done
target triple = "nvptx64-nvidia-cuda"

@other_name = internal alias i16 (i16), ptr @walk

define internal i16 @walk(i16 %x) noinline {
  %sum = call i16 asm "add.f16 $0, $1, $1;", "=h,h"(i16 %x) convergent
  call i16 @NEXT(i16 %sum) ; again
  ret i16 %sum
}

define internal void @beside() noinline {
  %frame = alloca [17 x i8], align 1
  call void asm sideeffect "", "l"(ptr %frame)
  ret void
}

define ptx_kernel void @k(i16 %x) {
  call void @beside()
  call i16 @walk(i16 %x)
  ret void
}
