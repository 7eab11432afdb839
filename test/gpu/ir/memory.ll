; Stored pointers keep their 8 bytes: strides, initialisers, struct fields.
; EXPECT: 77 45 11 32

target triple = "nvptx64-nvidia-cuda"

%entry = type { ptr addrspace(4), i32 }
@numbers = addrspace(4) constant [2 x i32] [i32 11, i32 40]
@entries = addrspace(1) global [2 x %entry] [
  %entry { ptr addrspace(4) @numbers, i32 3 },
  %entry { ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @numbers, i64 1), i32 5 }]
@single = addrspace(1) global ptr addrspace(4) @numbers
@word = internal addrspace(3) global i32 undef
@places = internal addrspace(3) global [3 x ptr addrspace(3)] undef

define ptx_kernel void @k(ptr %out, i64 %zero) {
  %one = add i64 %zero, 1
  store volatile i32 77, ptr addrspace(3) @word
  %place = getelementptr ptr addrspace(3), ptr addrspace(3) @places, i64 %one
  store volatile ptr addrspace(3) @word, ptr addrspace(3) %place
  %word = load volatile ptr addrspace(3), ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @places, i64 8)
  %r0 = load volatile i32, ptr addrspace(3) %word

  %row = getelementptr %entry, ptr addrspace(1) @entries, i64 %one
  %number = load ptr addrspace(4), ptr addrspace(1) %row
  %forty = load i32, ptr addrspace(4) %number
  %five = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @entries, i64 24)
  %r1 = add i32 %forty, %five

  %first = load ptr addrspace(4), ptr addrspace(1) @single
  %r2 = load i32, ptr addrspace(4) %first

  %v0 = insertelement <4 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 ptrtoint (ptr getelementptr ([2 x %entry], ptr null, i32 1) to i32), i32 3
  store <4 x i32> %v3, ptr %out
  ret void
}
