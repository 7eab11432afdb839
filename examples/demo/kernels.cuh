// What ./dev demo compiles: a header of kernels, as a template library has it.

#pragma once
#include <cuda_fp16.h>

struct alignas(16) Particle {
  float Position[4], Velocity[4], Force[4], Colour[4];
};

// Picks one of two structs.
template <class T>
__global__ void keepFaster(const T *Old, const T *New, T *Out, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= Count)
    return;
  T A = Old[I], B = New[I];
  T Chosen = A.Velocity[0] > B.Velocity[0] ? A : B;
  Chosen.Colour[3] = 1;
  Out[I] = Chosen;
}

// Brightens pixels, four bytes at a time, until they saturate.
template <int Frames>
__global__ void accumulate(const unsigned *Pixels, unsigned *Out, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned Sum = 0;
  for (int Frame = 0; Frame != Frames; ++Frame)
    Sum = __vaddus4(Sum, Pixels[(I + Frame) % Count]);
  Out[I] = Sum;
}

// A formula with powers.
template <class T> __global__ void lennardJones(T *Distances) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  T Ratio = 1 / (Distances[I] + 1);
  Distances[I] = 4 * (pow(Ratio, T(4)) - pow(Ratio, T(2)));
}

// The distance between two hashes, counted bit by bit.
template <class T> __global__ void hamming(const T *Hashes, T Key, T *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  T Count = 0;
  for (T Bits = Hashes[I] ^ Key; Bits; Bits &= Bits - 1)
    ++Count;
  Out[I] = Count;
}

// A dot product in half precision, by a few blocks.
template <class T>
__global__ void dot(const T *A, const T *B, T *Partial, int Count) {
  int First = blockIdx.x * blockDim.x + threadIdx.x;
  T Sum = {};
  for (int I = First; I < Count; I += gridDim.x * blockDim.x)
    Sum = __hfma2(A[I], B[I], Sum);
  Partial[First] = Sum;
}
