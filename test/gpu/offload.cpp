// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An OpenMP kernel with shared memory that needs no runtime on the device.

#include <cstdio>

static void mirror([[maybe_unused]] int *Data) {
#ifdef __NVPTX__
  [[clang::loader_uninitialized]] static int
      __attribute__((address_space(3))) Tile[64];
  int Thread = __nvvm_read_ptx_sreg_tid_x();
  Tile[Thread] = Data[Thread];
  __syncthreads();
  Data[Thread] = Tile[63 - Thread] + 1;
#endif
}

int main() {
  int Data[64];
  for (int I = 0; I != 64; ++I)
    Data[I] = I * I;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(Data)
  mirror(Data);
  for (int I = 0; I != 64; ++I)
    if (Data[I] != (63 - I) * (63 - I) + 1)
      return std::printf("element %d is %d\n", I, Data[I]);
}
