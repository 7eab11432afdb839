; An alloca in the local space crashes stock llc, or at -O0 gets a generic address.
; EXPECT: 23

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i64 %zero) {
  %array = alloca [6 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %array)
  %at = getelementptr i32, ptr addrspace(5) %array, i64 %zero
  store volatile i32 23, ptr addrspace(5) %at
  %value = load volatile i32, ptr addrspace(5) %array
  store i32 %value, ptr %out
  ret void
}
