; NVVM IR's shuffles and votes, and a legacy one with a predicate, as lane 2 sees them.
; EXPECT: 7 1 3 3 0xaaaaaaaa 1 0 0 2

target triple = "nvptx64-nvidia-cuda"

declare { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare { i64, i1 } @llvm.nvvm.shfl.sync.i64(i32, i32, i64, i32, i32)
declare { i32, i1 } @llvm.nvvm.vote.sync(i32, i32, i1)

define ptx_kernel void @k(ptr %out, i64 %zero) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  %zero32 = trunc i64 %zero to i32
  %idx = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 %zero32, i32 %tid, i32 7, i32 31)
  %up = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 1, i32 %tid, i32 1, i32 0)
  %wide = zext i32 %tid to i64
  %twice = mul i64 %wide, 4294967297
  %down = call { i64, i1 } @llvm.nvvm.shfl.sync.i64(i32 -1, i32 2, i64 %twice, i32 1, i32 31)
  %ballot = call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %odd)
  %any = call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 1, i1 %odd)
  %same = call i1 @llvm.nvvm.vote.uni(i1 %odd)
  %past = call { i32, i1 } @llvm.nvvm.shfl.up.i32p(i32 %tid, i32 3, i32 0)
  %mine = icmp eq i32 %tid, 2
  br i1 %mine, label %write, label %end
write:
  %r0 = extractvalue { i32, i1 } %idx, 0
  %r1 = extractvalue { i32, i1 } %up, 0
  %r2 = extractvalue { i64, i1 } %down, 0
  %r3 = extractvalue { i32, i1 } %ballot, 0
  %b4 = extractvalue { i32, i1 } %any, 1
  %b6 = extractvalue { i32, i1 } %past, 1
  %r7 = extractvalue { i32, i1 } %past, 0
  %r4 = zext i1 %b4 to i32
  %r5 = zext i1 %same to i32
  %r6 = zext i1 %b6 to i32
  %s0 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } poison, i32 %r0, 0
  %s1 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } %s0, i32 %r1, 1
  %s2 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } %s1, i64 %r2, 2
  %s3 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } %s2, i32 %r3, 3
  %s4 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } %s3, i32 %r4, 4
  %s5 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } %s4, i32 %r5, 5
  %s6 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } %s5, i32 %r6, 6
  %s7 = insertvalue { i32, i32, i64, i32, i32, i32, i32, i32 } %s6, i32 %r7, 7
  store { i32, i32, i64, i32, i32, i32, i32, i32 } %s7, ptr %out
  br label %end
end:
  ret void
}
