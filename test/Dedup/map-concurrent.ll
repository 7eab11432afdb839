; Compiles that run at once lose no architecture, and leave no other file.
; RUN: rm -rf %t && mkdir %t
; RUN: for sm in 50 52 53 60 61 62 70 72 75 80 86 87 89 90 90a 100; do \
; RUN:   %opt -mcpu=sm_$sm -disable-output -passes='ptx-dedup-kernels<fold;map=%t/map>' %s & done; wait
; RUN: grep '"sm_' %t/map | count 16
; RUN: grep '"b": "a"' %t/map | count 17
; RUN: ls -A %t | count 1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @a() { ret void }
define ptx_kernel void @b() { ret void }
