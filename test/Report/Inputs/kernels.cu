// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that makes none of the promises that would speed it up, unless the
// macros make them.

#ifndef RESTRICT
#define RESTRICT
#endif
#ifndef ALIGNMENT
#define ALIGNMENT 4
#endif

struct alignas(ALIGNMENT) Pixel {
  float Red, Green, Blue, Alpha;
};

__global__ void brightness(float *Out, const Pixel *RESTRICT In, int Count) {
#pragma unroll 1
  for (int I = static_cast<int>(threadIdx.x); I < Count; I += 32)
    Out[I] = In[I].Red + In[I].Green + In[I].Blue + In[I].Alpha;
}

// Three floats cannot be aligned, and no load here follows a store.
__global__ void __launch_bounds__(96) length(float *Out, const float3 *In) {
  float3 Point = In[threadIdx.x];
  Out[threadIdx.x] = Point.x * Point.x + Point.y * Point.y + Point.z * Point.z;
}

#ifdef INTERLEAVED
__global__ void twice(float *Out, const float *In) {
  for (size_t I = 0; I != 4; ++I)
    Out[4 * size_t(threadIdx.x) + I] = 2 * In[4 * size_t(threadIdx.x) + I];
}
#endif
