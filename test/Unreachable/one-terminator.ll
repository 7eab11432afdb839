; With LLVM's own lowering, and run twice, each dead end has one ending.
; DEFINE: %{sm} = sm_60
; DEFINE: %{ptx} = 75
; DEFINE: %{mode} = auto
; DEFINE: %{end} = EXIT
; DEFINE: %{target} = -mcpu=%{sm} -mattr=+ptx%{ptx}
; DEFINE: %{lower} = %opt -S %{target} -passes='ptx-lower-unreachable<%{mode}>'
; DEFINE: %{run} = %{lower} < %s > %t && diff <(%{lower} < %t) <(%opt -S %{target} -passes=verify < %t) && \
; DEFINE:   for flag in -O0 -O3 -trap-unreachable; do llc %{target} $flag < %t > %t.ptx && \
; DEFINE:   FileCheck %s --check-prefix=%{end} --implicit-check-not='exit;' --implicit-check-not='trap;' < %t.ptx && \
; DEFINE:   %ptxas-verify < %t.ptx || exit 1; done
; RUN: %{run}
; REDEFINE: %{mode} = trap
; REDEFINE: %{end} = BOTH
; RUN: %{run}
; REDEFINE: %{ptx} = 83
; REDEFINE: %{mode} = auto
; REDEFINE: %{end} = TRAP
; RUN: %{run}
; REDEFINE: %{sm} = sm_120
; REDEFINE: %{ptx} = 87
; REDEFINE: %{mode} = exit
; REDEFINE: %{end} = EXIT
; RUN: %{run}
; EXIT: exit;
; BOTH: trap; exit;
; TRAP: trap;
target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.barrier0()

declare void @fail() noreturn

define ptx_kernel void @k(i1 %bad) {
  br i1 %bad, label %stop, label %work
stop:
  call void @fail()
  unreachable
work:
  call void @llvm.nvvm.barrier0()
  ret void
}
