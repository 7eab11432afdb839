// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels that tuning would give more registers, launched with all that the
// stock build allows. Prints a digest of each result.

#include "Check.h"
#include <cooperative_groups.h>

template <class T, int Length>
__device__ __forceinline__ void churn(const T *In, T *Out, int Rounds) {
  T State[Length] = {};
  unsigned Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Round = 0; Round < Rounds; ++Round) {
    T Carried = In[Round * 1024 + threadIdx.x];
    for (int I = 0; I < Length; ++I)
      Carried = State[I] = T((State[I] + Carried) * 3 ^ I);
    Out[Thread] = Carried;
  }
}

using Byte = unsigned char;

extern "C" __global__ void hungry(const Byte *In, Byte *Out, int Rounds) {
  churn<Byte, 120>(In, Out, Rounds);
}

extern "C" __global__ void __launch_bounds__(128)
    bounded(const Byte *In, Byte *Out, int Rounds) {
  churn<Byte, 120>(In, Out, Rounds);
}

extern "C" __global__ void fitting(const Byte *In, Byte *Out, int Rounds) {
  __shared__ Byte Tile[1024];
  Tile[threadIdx.x] = In[threadIdx.x];
  __syncthreads();
  Out[threadIdx.x] = Tile[threadIdx.x ^ Rounds];
}

extern "C" __global__ void __launch_bounds__(128)
    cooperative(const Byte *In, Byte *Out, int Rounds) {
  churn<Byte, 120>(In, Out, Rounds);
  cooperative_groups::this_grid().sync();
}

int main() {
  constexpr int Size = 1 << 20;
  DeviceArray<Byte> In(randomValues<Byte>(Size, 256)), Out(Size);
  int Rounds = 3;
  for (auto [Kernel, Block] :
       {std::pair(&hungry, 1024), {bounded, 128}, {fitting, 1024}}) {
    Kernel<<<2, Block>>>(In.Data, Out.Data, Rounds);
    printDigest("launch", Out.read());
  }

  int Resident = 0, SMs = 0;
  CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Resident, cooperative,
                                                     128, 0));
  CUDA(cudaDeviceGetAttribute(&SMs, cudaDevAttrMultiProcessorCount, 0));
  void *Args[] = {&In.Data, &Out.Data, &Rounds};
  CUDA(cudaLaunchCooperativeKernel(cooperative, Resident * SMs, 128, Args));
  std::printf("%d resident blocks\n", Resident);
  printDigest("cooperative", Out.read());
}
