; Each space narrows on its own, all the way to PTX.
; DEFINE: %{check} = FileCheck %s < %t.ptx
; DEFINE: %{llc} = %llc -mcpu=sm_80 %s -o %t.ptx -ptx-passes
; RUN: %{llc}='ptx-short-ptr<shared>' && %{check} -DS=r -DL=rd -DC=rd && %ptxas-verify < %t.ptx
; RUN: %{llc}='ptx-short-ptr<local>' && %{check} -DS=rd -DL=r -DC=rd && %ptxas-verify < %t.ptx
; RUN: %{llc}='ptx-short-ptr<const>' && %{check} -DS=rd -DL=rd -DC=r && %ptxas-verify < %t.ptx
; RUN: %{llc}='ptx-short-ptr<shared;local>' && %{check} -DS=r -DL=r -DC=rd && %ptxas-verify < %t.ptx
; RUN: %{llc}='ptx-short-ptr<shared;const>' && %{check} -DS=r -DL=rd -DC=r && %ptxas-verify < %t.ptx
; RUN: %{llc}='ptx-short-ptr<local;const>' && %{check} -DS=rd -DL=r -DC=r && %ptxas-verify < %t.ptx
; RUN: %{llc}='ptx-short-ptr<shared;local;const>' && %{check} -DS=r -DL=r -DC=r && %ptxas-verify < %t.ptx
; RUN: %{llc}=ptx-default && %{check} -DS=r -DL=rd -DC=rd
;
; What opt chose holds in llc; a stock llc only loses the gain.
; RUN: %opt -passes='ptx-short-ptr<const>' %s | %llc -mcpu=sm_80 -o %t.ptx && %{check} -DS=rd -DL=rd -DC=r
; RUN: %opt -passes='ptx-short-ptr<const>' %s | llc -mcpu=sm_80 -o %t.ptx && %{check} -DS=rd -DL=rd -DC=rd
; CHECK-DAG: ld.shared.{{[bu]}}32 {{.*}}, [%[[S]]{{[0-9]+}}]
; CHECK-DAG: ld.local.{{[bu]}}32 {{.*}}, [%[[L]]{{[0-9]+}}]
; CHECK-DAG: ld.const.{{[bu]}}32 {{.*}}, [%[[C]]{{[0-9]+}}]
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [8 x i32] undef
@table = addrspace(4) global [8 x i32] zeroinitializer

define ptx_kernel void @k(ptr %out, i64 %i) {
  %stack = alloca [8 x i32]
  store i32 1, ptr %stack
  %l = getelementptr inbounds i32, ptr %stack, i64 %i
  %s = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %c = getelementptr inbounds i32, ptr addrspace(4) @table, i64 %i
  %x = load i32, ptr %l
  %y = load i32, ptr %s
  %z = load i32, ptr addrspace(4) %c
  %xy = add i32 %x, %y
  %xyz = add i32 %xy, %z
  store i32 %xyz, ptr %out
  ret void
}
