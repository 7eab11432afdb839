// A kernel gets a copy for the constants on which its launches agree, if they
// decide a divisor or the rounds of a loop.
// REQUIRES: hook, front-end
// DEFINE: %{tune} = %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o %t
// RUN: %{tune} -Rpass=ptx-tune -mllvm '-ptx-passes=ptx-default<arguments>' 2>&1 | grep 'has a copy' | FileCheck %s --implicit-check-not=copy
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=nvptx_passes < %t
// RUN: %ptxas-verify < %t
//
// By default, only the block and the grid count.
// RUN: %{tune} -Rpass=ptx-tune 2>&1 | grep 'has a copy' | tee %t.shapes | count 1
// RUN: grep "'folds(int\*)' has a copy for block=64x" %t.shapes
// RUN: %{tune} -Rpass=ptx-tune -mllvm '-ptx-passes=ptx-default<no-launches>' 2>&1 | not grep 'has a copy'

// CHECK-DAG: 'divides(int*, int, int)' has a copy for block=256x*x*, arg2=7
__global__ void divides(int *Data, int Differs, int Width) {
  Data[Differs + blockDim.x] = threadIdx.x / Width;
}

// CHECK-DAG: 'void counts<int>(int*, int)' has a copy for arg1=12
template <class T> static __global__ void counts(T *Data, int Count) {
  for (int I = 0; I < Count; ++I)
    Data[I] *= 3;
}

// CHECK-DAG: 'folds(int*)' has a copy for block=64x*x*
__global__ void folds(int *Data) { *Data %= blockDim.x; }

__global__ void gainsNothing(int *Data, int Index) { Data[Index] = blockDim.x; }

__global__ void getsChanged(int *Data, int Width) { *Data /= Width; }

// A GPU clamps the shift, and the mask is all ones.
// CHECK-DAG: 'masks(unsigned int*, unsigned int)' has a copy for arg1=32
// PTX-LABEL: .entry _Z5masks
// PTX-COUNT-2: st.global
// PTX: .entry
__global__ void masks(unsigned *Data, unsigned Bits) {
  Data[threadIdx.x] = Data[threadIdx.x / Bits] & ((1U << Bits) - 1);
}

template <class T> void launch(T *Data) {
  int Count = 4;
  dim3 Grid{2, 3};
  counts<<<Grid, 1>>>(Data, Count * Grid.y);
}

void change(int &);

void launchAll(int *Data, int Blocks) {
  int Threads = 256, Width = 7, Changed = 7;
  dim3 Block(Threads);
  divides<<<Blocks, Block>>>(Data, 1, Width);
  divides<<<Blocks, 256>>>(Data, 2, 7);
  launch(Data);
  folds<<<Blocks, 64>>>(Data);
  masks<<<Blocks, Blocks>>>(nullptr, 32);
  gainsNothing<<<1, 32>>>(Data, 5);
  change(Changed);
  getsChanged<<<1, 1>>>(Data, Changed);
}
