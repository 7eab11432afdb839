// One remark for each cause and place, on the user's line, with named values.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O3 --offload-arch=sm_80 --cuda-device-only -S %s -o %t.ptx -fno-discard-value-names
// RUN: %{compile} -Rpass=ptx-tune -Rpass-missed=ptx- 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %{compile} -Xclang -opt-record-file -Xclang %t.yaml -Xclang -opt-record-passes -Xclang ptx- && FileCheck %s --check-prefix=YAML < %t.yaml
// YAML: Name: LocalArray
// YAML: - Variable: Counts
// YAML: - Bytes: '64'
// YAML: - Function: 'tally(int*)'
// YAML: - Reason: an index is known only at run time
#include <mma.h>

__global__ void tally(int *Data) {
  // CHECK: remarks.cu:[[@LINE+3]]:{{.*}} remark: an array 'Counts' of 64 bytes in 'tally(int*)' stays in local memory
  // CHECK: remark: variables of 'tally(int*)' are aligned
  // CHECK: remark: a copy or fill in 'tally(int*)' goes by 16 bytes
  int Counts[16] = {};
  ++Counts[Data[0]];
  Data[1] = Counts[Data[2]];
  if (Data[3])
    __builtin_trap();
}

template <int Tiles> __global__ void fill(float *Out) {
  using namespace nvcuda;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> Tile;
  wmma::fill_fragment(Tile, 1);
#pragma unroll
  for (int I = 0; I != Tiles; ++I)
    // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} remark: a matrix load or store in {{.*}} accesses global memory directly
    wmma::store_matrix_sync(Out + I * 256, Tile, 16, wmma::mem_row_major);
}
template __global__ void fill<4>(float *);
template __global__ void fill<8>(float *);
