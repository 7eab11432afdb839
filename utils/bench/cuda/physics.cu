// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "Kernel.h"

// Grids wrap around, and N is a power of two.
KERNEL stencil2D(const float *In, const float *, float *Out, int N) {
  __shared__ float Tile[20][36];
  int Left = blockIdx.x * 32, Top = blockIdx.y * 16;
  for (int Y = threadIdx.y; Y < 20; Y += blockDim.y)
    for (int X = threadIdx.x; X < 36; X += blockDim.x)
      Tile[Y][X] =
          In[((Top + Y - 2) & (N - 1)) * N + ((Left + X - 2) & (N - 1))];
  __syncthreads();
  int X = threadIdx.x + 2, Y = threadIdx.y + 2;
  float Sum = -8 * Tile[Y][X];
  for (int R = 1; R <= 2; ++R)
    Sum += Tile[Y - R][X] + Tile[Y + R][X] + Tile[Y][X - R] + Tile[Y][X + R];
  Out[(Top + threadIdx.y) * N + Left + threadIdx.x] = Sum;
}

KERNEL stencil3D(const float *In, const float *, float *Out, size_t N) {
  __shared__ float Plane[10][34];
  size_t X = blockIdx.x * 32 + threadIdx.x, Y = blockIdx.y * 8 + threadIdx.y,
         First = blockIdx.z * 32;
  size_t I = threadIdx.x + 1, J = threadIdx.y + 1;
  auto At = [&](size_t AtX, size_t AtY, size_t AtZ) {
    return In[((AtZ & (N - 1)) * N + (AtY & (N - 1))) * N + (AtX & (N - 1))];
  };
  float Below = At(X, Y, First - 1), Here = At(X, Y, First);
  for (size_t Z = First; Z < First + 32; ++Z) {
    float Above = At(X, Y, Z + 1);
    Plane[J][I] = Here;
    if (I == 1 || I == 32)
      Plane[J][I == 1 ? 0 : 33] = At(I == 1 ? X - 1 : X + 1, Y, Z);
    if (J == 1 || J == 8)
      Plane[J == 1 ? 0 : 9][I] = At(X, J == 1 ? Y - 1 : Y + 1, Z);
    __syncthreads();
    Out[(Z * N + Y) * N + X] = Below + Above + Plane[J - 1][I] +
                               Plane[J + 1][I] + Plane[J][I - 1] +
                               Plane[J][I + 1] - 6 * Here;
    __syncthreads();
    Below = Here;
    Here = Above;
  }
}

// The harness fills this with the first floats of the second input.
__constant__ float Weights[256];

KERNEL convolution(const float *In, const float *, float *Out, int Taps) {
  __shared__ float Window[512];
  size_t First = blockIdx.x * size_t(blockDim.x);
  for (int I = threadIdx.x; I < blockDim.x + Taps; I += blockDim.x)
    Window[I] = In[First + I];
  __syncthreads();
  float Sum = 0;
  for (int Tap = 0; Tap < Taps; ++Tap)
    Sum += Weights[Tap] * Window[threadIdx.x + Tap];
  Out[First + threadIdx.x] = Sum;
}

// Stockham's algorithm on N points, between two buffers.
KERNEL fft(const float2 *In, const float2 *, float2 *Out, int N) {
  __shared__ float2 Buffers[2][512];
  float2 *From = Buffers[0], *To = Buffers[1];
  int Me = threadIdx.x;
  for (int I = Me; I < N; I += blockDim.x)
    From[I] = In[blockIdx.x * N + I];
  for (int Span = 1; Span < N; Span *= 2) {
    __syncthreads();
    int K = Me & (Span - 1);
    float Angle = __fdividef(-3.14159265F * float(K), float(Span)),
          Cos = __cosf(Angle), Sin = __sinf(Angle);
    float2 Even = From[Me], Odd = From[Me + N / 2];
    float2 Turned = {Odd.x * Cos - Odd.y * Sin, Odd.x * Sin + Odd.y * Cos};
    To[2 * Me - K] = {Even.x + Turned.x, Even.y + Turned.y};
    To[2 * Me - K + Span] = {Even.x - Turned.x, Even.y - Turned.y};
    float2 *Done = To;
    To = From;
    From = Done;
  }
  __syncthreads();
  for (int I = Me; I < N; I += blockDim.x)
    Out[blockIdx.x * N + I] = From[I];
}

KERNEL nBody(const float4 *Bodies, const float4 *, float4 *Out, int N) {
  extern __shared__ float4 Tile[];
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  float4 Mine = Bodies[Me], Force = {0, 0, 0, 0};
  for (int Base = 0; Base < N; Base += blockDim.x) {
    Tile[threadIdx.x] = Bodies[Base + threadIdx.x];
    __syncthreads();
    for (int I = 0; I < blockDim.x; ++I) {
      float4 Other = Tile[I];
      float X = Other.x - Mine.x, Y = Other.y - Mine.y, Z = Other.z - Mine.z;
      float Inverse = rsqrtf(X * X + Y * Y + Z * Z + 0.25F);
      float Pull = Other.w * Inverse * Inverse * Inverse;
      Force.x += X * Pull;
      Force.y += Y * Pull;
      Force.z += Z * Pull;
    }
    __syncthreads();
  }
  Out[Me] = Force;
}
