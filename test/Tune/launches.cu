// A kernel gets a copy for the block and grid on which its launches agree, if
// they decide a divisor or the rounds of a loop.
// REQUIRES: hook, front-end
// DEFINE: %{tune} = %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o %t -Rpass=ptx-tune
// RUN: %{tune} 2>&1 | grep 'has a copy' | FileCheck %s --implicit-check-not=copy
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=nvptx_passes < %t
// RUN: %ptxas-verify < %t
// RUN: %{tune} -mllvm '-ptx-passes=ptx-default<no-launches>' 2>&1 | not grep 'has a copy'

// A GPU clamps the shift, and the mask is all ones.
// CHECK-DAG: 'masks(unsigned int*)' has a copy for block=32x*x*
// PTX-LABEL: .entry _Z5masks
// PTX-COUNT-2: st.global
// PTX: .entry
__global__ void masks(unsigned *Data) {
  Data[threadIdx.x] = Data[*Data / blockDim.x] & ((1U << blockDim.x) - 1);
}

// CHECK-DAG: 'divides(int*)' has a copy for block=256x*x*{{ }}
__global__ void divides(int *Data) { *Data %= blockDim.x, *Data += gridDim.x; }

// CHECK-DAG: 'void counts<int>(int*)' has a copy for grid=12x*x*
template <class T> static __global__ void counts(T *Data) {
  for (unsigned I = 0; I < gridDim.x; ++I)
    Data[I] *= 3;
}

__global__ void gainsNothing(int *Data) { *Data = blockDim.x; }

__global__ void getsArgument(int *Data, int Width) { *Data /= Width; }

__global__ void getsChanged(int *Data) { *Data /= blockDim.x; }

template <class T> void launch(T *Data) {
  int Count = 4;
  dim3 Block{2, 3};
  counts<<<Count * Block.y, Block>>>(Data);
}

void change(int &);

void launchAll(int *Data) {
  int Threads = 256, Changed = 7;
  dim3 Block(Threads);
  masks<<<1, 32>>>(nullptr);
  divides<<<1, Block>>>(Data);
  divides<<<2, 256>>>(Data);
  launch(Data);
  gainsNothing<<<1, 32>>>(Data);
  getsArgument<<<1, 32>>>(Data, 7);
  change(Changed);
  getsChanged<<<1, Changed>>>(Data);
}
