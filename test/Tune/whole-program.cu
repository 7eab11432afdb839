// A device function that no kernel calls goes, unless another file or assembly
// may call it.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O3 --offload-arch=sm_90 --cuda-device-only -S %s
// RUN: %{compile} -o %t.ptx -Rpass=ptx-tune 2>&1 | grep "'twice' is private to this file"
// RUN: not grep twice %t.ptx
// RUN: %ptxas-verify < %t.ptx
// RUN: %{compile} -o - -fgpu-rdc | grep 'visible .func.* twice'
// RUN: %{compile} -o - -DNAMED | grep 'visible .func.* twice'
extern "C" __device__ int twice(int X) { return 2 * X; }

__global__ void __launch_bounds__(64) k(long *Out) {
  Out[0] = twice(Out[0]);
#ifdef NAMED
  asm("mov.u64 %0, twice;" : "=l"(Out[1]));
#endif
}
