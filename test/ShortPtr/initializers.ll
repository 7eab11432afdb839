; Initialisers are the same bytes as without the plugin.
; RUN: %llc -mcpu=sm_80 -ptx-passes='ptx-short-ptr<const>' -pass-remarks=ptx- < %s 2>%t.log | tee %t.ptx | FileCheck %s
; RUN: grep 'const memory are 32-bit' %t.log
; RUN: %ptxas-verify < %t.ptx
; CHECK-DAG: .u64 rows[4] = {numbers, 3, numbers+4, 5};
; CHECK-DAG: .u64 single[1] = {numbers};
; CHECK-DAG: .u64 generic = generic(numbers)+4;
; CHECK-DAG: .u64 sentinel = -1;
; CHECK-DAG: .u64 inside = {{.*}}rows{{.*}}+16;
target triple = "nvptx64-nvidia-cuda"

%row = type { ptr addrspace(4), i32 }
@numbers = addrspace(4) global [2 x i32] [i32 1, i32 2]
@rows = addrspace(1) global [2 x %row] [
  %row { ptr addrspace(4) @numbers, i32 3 },
  %row { ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @numbers, i64 1), i32 5 }]
@single = addrspace(1) global ptr addrspace(4) @numbers
@generic = addrspace(1) global ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @numbers to ptr), i64 4)
@sentinel = addrspace(1) global ptr addrspace(4) inttoptr (i64 -1 to ptr addrspace(4))
@inside = addrspace(1) global ptr addrspace(1) getelementptr (%row, ptr addrspace(1) @rows, i64 1)

define ptx_kernel void @k() { ret void }
