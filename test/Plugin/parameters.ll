; Parameters print back, and a wrong one gets one line and leaves no output.
; RUN: %opt -disable-output -print-pipeline-passes %s -passes='ptx-default<fold>,ptx-short-ptr<const;shared>,ptx-lower-unreachable<ptx=74;trap>' | FileCheck %s
; CHECK: ptx-legalize-warp,ptx-dedup-kernels<fold>,ptx-repair<{{[^>]*}}>,ptx-tune<{{[^>]*}}>,ptx-repair<{{[^>]*}}>,ptx-short-ptr,function(ptx-lower-unreachable<auto>),ptx-short-ptr<shared;const>,function(ptx-lower-unreachable<trap;ptx=74>)
;
; DEFINE: %{rejects} = rm -f %t; %exits 1 %opt %s -o %t 2>%t.log -passes
; DEFINE: %{says} = test ! -e %t && count 1 < %t.log && grep -F -- < %t.log
; RUN: %{rejects}='ptx-short-ptr<global>' && %{says} "error: ptx-short-ptr: invalid parameter 'global'; expected shared, local or const"
; RUN: %{rejects}='ptx-short-ptr<sahred>' && %{says} "invalid parameter 'sahred'; did you mean 'shared'?"
; RUN: %{rejects}='ptx-default<no-stride>' && %{says} "did you mean 'no-strides'?"
; RUN: %{rejects}='ptx-kernel<nme=f>' && %{says} "did you mean 'name=NAME'?"
; RUN: %{rejects}=ptx-tnue && %{says} "unknown module pass 'ptx-tnue'; did you mean 'ptx-tune'?"
; RUN: %{rejects}='ptx-report<folder=x>' && %{says} "a report needs clang, llc or the library"
; RUN: %{rejects}='ptx-lower-unreachable<sm=x>' && %{says} "expected a version such as sm=60"
; RUN: %{rejects}='ptx-lower-unreachable<trap;exit>' && %{says} "'exit' contradicts the mode before it"
; RUN: %{rejects}='ptx-dedup-kernels<map=x>' && %{says} "map=FILE needs fold"
; RUN: %{rejects}='ptx-legalize-warp<x>' && %{says} "invalid parameter 'x'"
; RUN: %{rejects}=ptx-default -mtriple=nvptx-nvidia-cuda && %{says} "does not support 32-bit NVPTX"
; RUN: rm -f %t; %exits 1 %llc %s -o %t -ptx-passes='ptx-short-ptr<x>' 2>%t.log && %{says} "-ptx-passes: ptx-short-ptr: invalid parameter 'x'"
; RUN: %exits 1 %llc %s -o %t -ptx-passes=no-strides 2>%t.log && %{says} "did you mean 'ptx-default<no-strides>'?"
; RUN: %exits 1 %llc %s -o %t -ptx-passes='ptx-kernel<name=f,ptx-tune<none>' 2>%t.log && %{says} "a '>' is missing"
; RUN: %exits 1 %llc %s -o %t -ptx-passes=ptx-nothing 2>%t.log && %{says} "unknown module pass 'ptx-nothing'"
; RUN: %exits 1 %llc %s -o %t -mtriple=nvptx-nvidia-cuda 2>%t.log && %{says} "does not support 32-bit NVPTX"
target triple = "nvptx64-nvidia-cuda"

define void @f() { ret void }
define void @g() { ret void }
