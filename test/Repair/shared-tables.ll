; A constant table of shared addresses, which ptxas rejects, is computed at run time.
; RUN: %opt -S -passes='ptx-repair<shared-tables>' %s | tee %t | FileCheck %s --implicit-check-not=@table
; RUN: llc -mcpu=sm_80 < %t | tee %t.ptx | FileCheck %s --check-prefix=PTX && %ptxas-verify < %t.ptx
; RUN: sed 's/^  ; escape/store ptr @table, ptr %%copy/' %s | %opt -S -passes=ptx-repair 2>&1 | grep "warning: .* the table 'table' holds addresses of shared"
target triple = "nvptx64-nvidia-cuda"

@a = internal addrspace(3) global [8 x i32] undef
@b = internal addrspace(3) global [8 x i32] undef
@g = addrspace(1) global i32 0
@table = private unnamed_addr constant [2 x ptr] [ptr addrspacecast (ptr addrspace(3) @a to ptr), ptr addrspacecast (ptr addrspace(3) @b to ptr)]
@table.unused = internal constant [1 x ptr addrspace(3)] [ptr addrspace(3) @a]
; CHECK: @globals = private
@globals = private unnamed_addr constant [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @g to ptr)]

; CHECK-LABEL: @picks(
; CHECK: [[SECOND:%.*]] = icmp eq i32 {{.*}}, 8
; CHECK: select i1 [[SECOND]], ptr {{.*}} @b to ptr), ptr {{.*}} @a to ptr)
; CHECK: load ptr, ptr @globals
; PTX: st.shared
define ptx_kernel void @picks(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @table, i64 %i
  %buffer = load ptr, ptr %at, align 8
  %other = load ptr, ptr @globals
  store ptr %other, ptr %buffer
  ret void
}

; CHECK-LABEL: @copies(
; CHECK: [[COPY:%.*]] = alloca [2 x ptr]
; CHECK-COUNT-2: store ptr addrspacecast
; CHECK: @llvm.memcpy{{.*}}, ptr [[COPY]],
define ptx_kernel void @copies(ptr %copy) {
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @table, i64 16, i1 false)
  ; escape
  ret void
}
