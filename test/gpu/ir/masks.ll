; A mask may align a pointer, take its tag off, or make it null.
; EXPECT: 23 1 1

target triple = "nvptx64-nvidia-cuda"

@words = internal addrspace(3) global [8 x i32] undef, align 16

define ptx_kernel void @k(ptr %out, i64 %zero) {
  %base = addrspacecast ptr addrspace(3) @words to ptr
  %sixth = getelementptr i32, ptr %base, i64 5
  store volatile i32 23, ptr %sixth
  %odd = add i64 %zero, 27
  %inside = getelementptr i8, ptr %base, i64 %odd
  %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %inside, i64 -16)
  %next = getelementptr i8, ptr %aligned, i64 4
  %value = load volatile i32, ptr %next
  store i32 %value, ptr %out

  %tag = shl i64 %odd, 56
  %tagged = getelementptr i8, ptr %base, i64 %tag
  %untagged = call ptr @llvm.ptrmask.p0.i64(ptr %tagged, i64 u0x00FFFFFFFFFFFFFF)
  %same = icmp eq ptr %untagged, %base
  %second = zext i1 %same to i32
  %out.1 = getelementptr i32, ptr %out, i64 1
  store i32 %second, ptr %out.1

  %nothing = call ptr @llvm.ptrmask.p0.i64(ptr %base, i64 %zero)
  %null = icmp eq ptr %nothing, null
  %third = zext i1 %null to i32
  %out.2 = getelementptr i32, ptr %out, i64 2
  store i32 %third, ptr %out.2
  ret void
}
