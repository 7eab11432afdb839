; A pointer 2^32 bytes on is not the same pointer, whatever its space is assumed
; to be.
; EXPECT: 2

target triple = "nvptx64-nvidia-cuda"

@word = internal addrspace(3) global i32 undef

define i32 @compare(ptr %base, i64 %near, i64 %far) noinline {
  %known = call i1 @llvm.nvvm.isspacep.shared(ptr %base)
  call void @llvm.assume(i1 %known)
  %here = getelementptr i8, ptr %base, i64 %near
  %there = getelementptr i8, ptr %base, i64 %far
  %before = icmp ult ptr %here, %there
  %result = select i1 %before, i32 2, i32 1
  ret i32 %result
}

define ptx_kernel void @k(ptr %out, i64 %zero) {
  %far = add i64 %zero, 4294967296
  %result = call i32 @compare(ptr addrspacecast (ptr addrspace(3) @word to ptr), i64 %zero, i64 %far)
  store i32 %result, ptr %out
  ret void
}
