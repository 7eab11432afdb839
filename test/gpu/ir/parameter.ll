; The launcher passes 8 bytes for a shared pointer; they arrive as they are.
; The driver refuses the parameter as stock llc declares it.
; NEEDS: shared
; EXPECT: 0 0 1

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, ptr addrspace(3) %null) {
  store ptr addrspace(3) %null, ptr %out
  %before = getelementptr i8, ptr addrspace(3) %null, i64 -1
  %address = ptrtoint ptr addrspace(3) %before to i64
  %all = icmp eq i64 %address, -1
  %flag = zext i1 %all to i32
  %third = getelementptr i32, ptr %out, i64 2
  store i32 %flag, ptr %third
  ret void
}
