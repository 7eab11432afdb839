; Intrinsics that take shared pointers: a bulk copy on an mbarrier, cp.async, ldmatrix.
; EXPECT: 5 6 7 8 6 7

target triple = "nvptx64-nvidia-cuda"

@source = addrspace(1) global [4 x i32] [i32 5, i32 6, i32 7, i32 8], align 16
@bulk = internal addrspace(3) global [4 x i32] undef, align 16
@async = internal addrspace(3) global [4 x i32] undef, align 16
@done = internal addrspace(3) global i64 undef, align 8

define ptx_kernel void @k(ptr %out, i64 %zero) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %leads = icmp eq i32 %tid, 0
  %row = getelementptr i8, ptr addrspace(3) @async, i64 %zero
  br i1 %leads, label %copy, label %read
copy:
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @done, i32 1)
  call void asm sideeffect "fence.proxy.async; mbarrier.expect_tx.shared.b64 [$0], 16;", "l,~{memory}"(ptr addrspace(3) @done)
  %to = addrspacecast ptr addrspace(3) @bulk to ptr addrspace(7)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster(ptr addrspace(7) %to, ptr addrspace(3) @done, ptr addrspace(1) @source, i32 16, i16 0, i64 0, i1 false, i1 false)
  %phase = call i64 @llvm.nvvm.mbarrier.arrive.shared(ptr addrspace(3) @done)
  br label %wait
wait:
  %arrived = call i1 @llvm.nvvm.mbarrier.test.wait.shared(ptr addrspace(3) @done, i64 %phase)
  br i1 %arrived, label %copied, label %wait
copied:
  %words = load <4 x i32>, ptr addrspace(3) @bulk
  store <4 x i32> %words, ptr %out
  call void @llvm.nvvm.cp.async.ca.shared.global.16(ptr addrspace(3) %row, ptr addrspace(1) @source)
  call void @llvm.nvvm.cp.async.wait.all()
  br label %read
read:
  call void @llvm.nvvm.barrier0()
  %word = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) %row)
  %index = add i32 %tid, 3
  %at = getelementptr i32, ptr %out, i32 %index
  br i1 %leads, label %end, label %write
write:
  store i32 %word, ptr %at
  br label %end
end:
  ret void
}
