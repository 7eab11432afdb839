; What each mode puts after a noreturn call, for each kind of target.
; DEFINE: %{lower} = %opt -S %s -passes
; RUN: %{lower}='ptx-lower-unreachable<sm=60;ptx=82>' | FileCheck %s --check-prefixes=CHECK,EXIT
; RUN: %{lower}='ptx-lower-unreachable<sm=90;ptx=82>' | FileCheck %s --check-prefixes=CHECK,EXIT
; RUN: %{lower}='ptx-lower-unreachable<sm=60;ptx=83>' | FileCheck %s --check-prefixes=CHECK,TRAP
; RUN: %{lower}='ptx-lower-unreachable<sm=70;ptx=83>' | FileCheck %s --check-prefixes=CHECK,NONE
; RUN: %{lower}='ptx-lower-unreachable<trap;sm=90;ptx=83>' | FileCheck %s --check-prefixes=CHECK,TRAP
; RUN: %{lower}='ptx-lower-unreachable<trap;sm=90;ptx=78>' | FileCheck %s --check-prefixes=CHECK,TRAP
; RUN: %{lower}='ptx-lower-unreachable<exit;sm=90;ptx=83>' | FileCheck %s --check-prefixes=CHECK,EXIT
target triple = "nvptx64-nvidia-cuda"

declare void @fail() noreturn

; CHECK: call void @fail()
; EXIT-NEXT: call void @llvm.nvvm.exit()
; EXIT-NEXT: ret i32 poison
; TRAP-NEXT: call void @llvm.trap()
; TRAP-NEXT: unreachable
; NONE-NEXT: unreachable
define i32 @f() noinline optnone {
  call void @fail()
  unreachable
}
