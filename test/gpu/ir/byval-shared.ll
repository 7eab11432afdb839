; A struct in shared memory is passed by value.
; EXPECT: 73

target triple = "nvptx64-nvidia-cuda"

@pair = internal addrspace(3) global [2 x i32] undef, align 4

define i32 @second(ptr byval([2 x i32]) align 4 %copy) noinline {
  %at = getelementptr inbounds i32, ptr %copy, i64 1
  %value = load i32, ptr %at
  ret i32 %value
}

define ptx_kernel void @k(ptr %out, i64 %zero) {
  store [2 x i32] [i32 5, i32 73], ptr addrspace(3) @pair
  %value = call i32 @second(ptr addrspace(3) byval([2 x i32]) align 4 @pair)
  store i32 %value, ptr %out
  ret void
}
