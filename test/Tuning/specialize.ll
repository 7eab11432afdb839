; A kernel tests for the launch that it is told of, and keeps its code for any other.
; DEFINE: %{with} = %opt -S -pass-remarks-missed=ptx-tune %s -passes
; RUN: %{with}='ptx-kernel<name=scalars;arg1=-64;arg2=1;block=128x*x1>,ptx-tune<none>' | FileCheck %s --check-prefix=SCALARS
; RUN: %{with}='ptx-kernel<name=aggregate;arg1+8=8>,ptx-tune<none>' | FileCheck %s --check-prefix=AGGREGATE
; RUN: %{with}='ptx-kernel<name=pair;align0=16>,ptx-tune<none>' | FileCheck %s --check-prefix=ALIGNED
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 -ptx-passes='ptx-kernel<name=pair;align0=16>,ptx-default' %s -o - | tee %t.ptx | FileCheck %s --check-prefix=WIDE
; RUN: %ptxas-verify < %t.ptx

; What does not fit the kernel is neither tested nor assumed.
; RUN: %{with}='ptx-kernel<name=scalars;arg0=0;arg1=4294967296;arg1+2=0;arg2=2;align1=16;arg9=1>,ptx-tune<none>' 2> %t.log | not grep nvptx-passes.specialized
; RUN: grep "'scalars' reads no" %t.log | count 6
; RUN: for kernel in labelled declares recursive textured; do %{with}="ptx-kernel<name=$kernel;arg0=1>,ptx-tune<none>" 2> %t.log | not grep nvptx-passes.specialized && \
; RUN:   grep "'$kernel' is not specialised" %t.log || exit 1; done
; RUN: %{with}='ptx-kernel<name=scalars;arg1=64;no-specialize>,ptx-tune<none>' | not grep nvptx-passes.specialized

; A second run adds no second copy.
; RUN: %{with}='ptx-kernel<name=scalars;arg1=64>,ptx-tune<none>,ptx-tune<none>' -pass-remarks=ptx-tune 2>&1 | grep 'has a copy' | count 1

target triple = "nvptx64-nvidia-cuda"

; SCALARS-LABEL: @scalars(
; SCALARS-DAG: icmp eq i32 %n, -64
; SCALARS-DAG: icmp eq i32 %{{.*}}, 128
; SCALARS-NOT: ntid.y
; SCALARS: general:
; SCALARS: udiv i32 %{{.*}}, %n
; SCALARS: specialized:
; SCALARS-NOT: div
; SCALARS: store i32 128,
define ptx_kernel void @scalars(ptr %out, i32 %n, i1 %flag) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %threads = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %row = udiv i32 %thread, %n
  %sum = add i32 %row, %threads
  %value = select i1 %flag, i32 %sum, i32 0
  %at = getelementptr i32, ptr %out, i32 %thread
  store i32 %value, ptr %at
  ret void
}

; AGGREGATE-LABEL: @aggregate(
; AGGREGATE: icmp eq i64 %{{.*}}, 8
; AGGREGATE: udiv i64
; AGGREGATE: lshr i64 %{{.*}}, 3
define ptx_kernel void @aggregate(ptr %out, {i8, [2 x i64]} %sizes) {
  %both = extractvalue {i8, [2 x i64]} %sizes, 1
  %first = extractvalue [2 x i64] %both, 0
  %second = extractvalue [2 x i64] %both, 1
  %value = udiv i64 %second, %first
  store i64 %value, ptr %out
  ret void
}

; ALIGNED-LABEL: @pair(
; ALIGNED: and i64 %{{.*}}, 15
; ALIGNED: general:
; ALIGNED-NOT: align 16
; ALIGNED: specialized:
; ALIGNED: store {{.*}} align 16
; WIDE-LABEL: .entry pair(
; WIDE-DAG: st.global.v2
; WIDE-DAG: st.global.b32
; WIDE-LABEL: .entry labelled(
define ptx_kernel void @pair(ptr %out, float %a, float %b) {
  store float %a, ptr %out, align 4
  %next = getelementptr inbounds i8, ptr %out, i64 4
  store float %b, ptr %next, align 4
  ret void
}

define ptx_kernel void @labelled(i32 %n) {
  call void asm sideeffect "here: sleep: nanosleep.u32 $0;", "r"(i32 %n)
  ret void
}

define ptx_kernel void @declares(i32 %n) {
  call void asm sideeffect "{ .shared .b32 own[8192]; st.shared.b32 [own], $0; }", "r"(i32 %n)
  ret void
}

define ptx_kernel void @recursive(i32 %n) {
  call void @down(i32 %n)
  ret void
}

define internal void @down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i32 %n, 1
  call void @down(i32 %less)
  fence acquire
  br label %end
end:
  ret void
}

; The back end crashes on a constant handle.
define ptx_kernel void @textured(i64 %texture, ptr %out) {
  %texel = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 %texture, i32 0)
  store {i32, i32, i32, i32} %texel, ptr %out
  ret void
}

; Constants that ptxas would refuse, on a path that a launch need not take.
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 %s -o - -pass-remarks=ptx-tune 2> %t.log \
; RUN:   -ptx-passes='ptx-kernel<name=refused;arg0=9;arg1=16;block=48x1x1>,ptx-default<max-block=256>' | tee %t.ptx | %ptxas-verify
; RUN: grep "'refused' has a copy for block=48x1x1, arg0=9, arg1=16 .specialize.$" %t.log
; RUN: grep 'cp.async.*, 16, 9;' %t.ptx
define ptx_kernel void @refused(i32 %bytes, i32 %barrier, ptr addrspace(3) %to, ptr addrspace(1) %from) {
  %threads = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  call void @llvm.nvvm.barrier.sync.cnt(i32 %barrier, i32 %threads)
  call void @llvm.nvvm.cp.async.ca.shared.global.8.s(ptr addrspace(3) %to, ptr addrspace(1) %from, i32 %bytes)
  call void @llvm.nvvm.cp.async.cg.shared.global.16.s(ptr addrspace(3) %to, ptr addrspace(1) %from, i32 %bytes)
  ret void
}
declare void @llvm.nvvm.barrier.sync.cnt(i32, i32)
