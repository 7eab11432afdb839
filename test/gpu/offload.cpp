// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An OpenMP kernel with shared memory that needs no runtime on the device.

#include <cstdio>

#pragma omp begin declare target
[[clang::loader_uninitialized, clang::address_space(3)]] static int Tile[64];
#pragma omp end declare target

int main() {
  int Data[64];
  for (int I = 0; I != 64; ++I)
    Data[I] = I * I;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(Data)
  {
#ifdef __NVPTX__
    int Thread = __nvvm_read_ptx_sreg_tid_x();
    Tile[Thread] = Data[Thread];
    __syncthreads();
    Data[Thread] = Tile[63 - Thread] + 1;
#endif
  }
  for (int I = 0; I != 64; ++I)
    if (Data[I] != (63 - I) * (63 - I) + 1)
      return std::printf("element %d is %d\n", I, Data[I]);
}
