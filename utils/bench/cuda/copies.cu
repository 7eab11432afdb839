// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// INSTANCES instances of a large kernel: copies, or with DISTINCT all
// different.

#include <cub/block/block_radix_sort.cuh>
#include <utility>

template <int Id> __global__ void sortTile(unsigned long long *Data) {
  using Sort = cub::BlockRadixSort<unsigned long long, 128, 16>;
  __shared__ Sort::TempStorage Scratch;
  unsigned long long Keys[16];
  for (int I = 0; I != 16; ++I)
    Keys[I] = Data[threadIdx.x * 16 + I] + Id * DISTINCT;
  Sort(Scratch).Sort(Keys);
  for (int I = 0; I != 16; ++I)
    Data[threadIdx.x * 16 + I] = Keys[I];
}

template <int... Ids> void launchAll(std::integer_sequence<int, Ids...>) {
  for (auto *Kernel : {sortTile<Ids>...})
    Kernel<<<1, 128>>>(nullptr);
}

int main() { launchAll(std::make_integer_sequence<int, INSTANCES>()); }
