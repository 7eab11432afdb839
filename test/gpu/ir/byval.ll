; A by-value struct that holds a shared pointer, indexed at run time.
; EXPECT: 61

target triple = "nvptx64-nvidia-cuda"

%pair = type { [2 x ptr addrspace(3)] }
@word = internal addrspace(3) global i32 undef

define i32 @follow(ptr byval(%pair) align 8 %both, i64 %which) noinline {
  %at = getelementptr %pair, ptr %both, i64 0, i32 0, i64 %which
  %pointer = load ptr addrspace(3), ptr %at
  %value = load i32, ptr addrspace(3) %pointer
  ret i32 %value
}

define ptx_kernel void @k(ptr %out, i64 %zero) {
  %both = alloca %pair
  store %pair { [2 x ptr addrspace(3)] [ptr addrspace(3) null, ptr addrspace(3) @word] }, ptr %both
  store i32 61, ptr addrspace(3) @word
  %one = add i64 %zero, 1
  %value = call i32 @follow(ptr byval(%pair) align 8 %both, i64 %one)
  store i32 %value, ptr %out
  ret void
}
