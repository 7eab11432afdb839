// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Under -fgpu-rdc, one half is built with the plugin and the other without.
// They exchange shared pointers as arguments, as results and inside a struct.

#include "Check.h"

using SharedInt = __attribute__((address_space(3))) int;
struct Span {
  SharedInt *First;
  int Step;
};
__device__ SharedInt *element(const Span *S, SharedInt *Fallback, int I);

#ifdef CALLEE
__device__ SharedInt *element(const Span *S, SharedInt *Fallback, int I) {
  return I < 0 ? Fallback : S->First + I * S->Step;
}
#else
__global__ void gather(int *Out) {
  __shared__ int Tile[64];
  Tile[threadIdx.x] = int(threadIdx.x);
  Tile[32 + threadIdx.x] = 32 + int(threadIdx.x);
  __syncthreads();
  Span Evens{(SharedInt *)Tile, int(blockDim.x) / 16};
  Out[threadIdx.x] =
      *element(&Evens, (SharedInt *)&Tile[63], int(threadIdx.x) - 1);
}

int main() {
  DeviceArray<int> Out(32);
  gather<<<1, 32>>>(Out.Data);
  CHECK(holds(Out, [](int T) { return T == 0 ? 63 : 2 * (T - 1); }));
}
#endif
