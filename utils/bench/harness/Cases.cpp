// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cases.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

using Words = Inputs<unsigned>;
using Floats = Inputs<float>;

static double product(Floats In, size_t I) {
  double Sum = 0;
  for (size_t K = 0; K != In.N; ++K)
    Sum += double(In.A[I / In.N * In.N + K]) * In.B[K * In.N + I % In.N];
  return Sum;
}

static double transposed(Floats In, size_t I) {
  return In.A[I % In.N * In.N + I / In.N];
}

static double attention(Floats In, size_t I) {
  double Sum = 0, Total = 0;
  const float *Query = In.A + I / 32 * 32;
  for (size_t K = 0; K != In.N; ++K) {
    double Weight =
        std::exp(std::inner_product(Query, Query + 32, In.B + K * 32, 0.0));
    Sum += Weight * In.B[(In.N + K) * 32 + I % 32];
    Total += Weight;
  }
  return Sum / Total;
}

static unsigned blockSum(Words In, size_t I) {
  return std::accumulate(In.A + I * In.N, In.A + (I + 1) * In.N, 0U);
}

static unsigned prefixSum(Words In, size_t I) {
  return std::accumulate(In.A + I / In.N * In.N, In.A + I + 1, 0U);
}

static unsigned byteCount(Words In, size_t I) {
  const auto *Bytes =
      reinterpret_cast<const unsigned char *>(In.A + I / 256 * In.N);
  return std::count(Bytes, Bytes + 4 * In.N, I % 256);
}

static unsigned sorted(Words In, size_t I) {
  std::vector<unsigned> Block(In.A + I / In.N * In.N,
                              In.A + (I / In.N + 1) * In.N);
  std::sort(Block.begin(), Block.end());
  return Block[I % In.N];
}

// The sum of the differences to the neighbours up to Radius away, on each axis.
template <int Axes, size_t Radius>
static double laplacian(Floats In, size_t I) {
  double Sum = 0;
  size_t Stride = 1;
  for (int Axis = 0; Axis != Axes; ++Axis, Stride *= In.N)
    for (size_t Step = In.N - Radius, At = I / Stride % In.N;
         Step <= In.N + Radius; ++Step)
      Sum += In.A[I + ((At + Step) % In.N - At) * Stride] - In.A[I];
  return Sum;
}

static double convolved(Floats In, size_t I) {
  return std::inner_product(In.B, In.B + In.N, In.A + I, 0.0);
}

static double spectrum(Floats In, size_t I) {
  std::complex<double> Sum;
  const float *Block = In.A + I / (2 * In.N) * 2 * In.N;
  for (size_t K = 0, Bin = I / 2 % In.N; K != In.N; ++K)
    Sum += std::complex<double>(Block[2 * K], Block[2 * K + 1]) *
           std::polar(1.0, -2 * M_PI * double(K * Bin) / double(In.N));
  return I % 2 ? Sum.imag() : Sum.real();
}

static double force(Floats In, size_t I) {
  double Sum = 0;
  const float *Mine = In.A + I / 4 * 4;
  for (const float *Other = In.A; I % 4 != 3 && Other != In.A + 4 * In.N;
       Other += 4) {
    double Distance =
        std::hypot(Other[0] - Mine[0], Other[1] - Mine[1], Other[2] - Mine[2]);
    Sum += (Other[I % 4] - Mine[I % 4]) * Other[3] /
           std::pow(Distance * Distance + 0.25, 1.5);
  }
  return Sum;
}

static unsigned equalKeys(Words In, size_t I) {
  const unsigned *Block = In.A + I / In.N * In.N;
  return std::count_if(Block, Block + In.N, [&](unsigned Key) {
    return Key % 1500 == In.A[I] % 1500;
  });
}

static unsigned treeSum(Words In, size_t I) {
  unsigned Sum = 0;
  std::vector<size_t> Queue{1};
  for (size_t Next = 0; Next != Queue.size(); ++Next) {
    size_t Node = Queue[Next];
    unsigned Bits = In.B[Node] ^ In.A[I];
    Sum += Bits;
    for (size_t Side = 0; Side != 2 && 2 * Node < In.N; ++Side)
      if ((Bits >> (3 * Side)) % 8 < 5)
        Queue.push_back(2 * Node + Side);
  }
  return Sum;
}

static unsigned enciphered(Words In, size_t I) {
  std::array<unsigned, 4> State, Next;
  std::copy_n(In.A + I / 4 * 4, 4, State.begin());
  for (unsigned Round = 0; Round != In.N; ++Round, State = Next) {
    Next.fill(Round);
    for (size_t Word = 0; Word != 4; ++Word)
      for (size_t Byte = 0; Byte != 4; ++Byte)
        Next[Word] ^=
            In.B[256 * Byte + (State[(Word + Byte) % 4] >> (8 * Byte)) % 256];
  }
  return State[I % 4];
}

static unsigned chainSum(Words In, size_t I) {
  const unsigned *Tile = In.A + I / 256 * In.N;
  unsigned Sum = 0;
  for (size_t Step = 0, At = I % 256; Step != In.N / 16;
       At = (At + Tile[Step++]) % In.N)
    Sum += Tile[At];
  return Sum;
}

static unsigned warpSums(Words In, size_t I) {
  size_t First = I / 32 * 32;
  unsigned Sum = 0;
  for (size_t Round = 0; Round != In.N; ++Round) {
    unsigned Previous = Sum;
    Sum = 0;
    for (size_t Lane = First; Lane != First + 32; ++Lane)
      Sum += (Round ? Previous : In.A[Lane]) ^ Lane % 256;
  }
  return Sum;
}

const std::vector<Case> &allCases() {
  constexpr size_t M = 1 << 20;
  static const std::vector<Case> Cases = {
      {"gemmTiled", {32, 32, 1}, {32, 32, 1}, 1024, M, nullptr, product},
      {"gemmBlocked", {32, 32, 1}, {256, 1, 1}, 2048, 4 * M, nullptr, product},
      {"gemmTensorCore",
       {32, 32, 1},
       {128, 1, 1},
       2048,
       4 * M,
       nullptr,
       product,
       0.05},
      {"transpose",
       {128, 128, 1},
       {32, 8, 1},
       4096,
       16 * M,
       nullptr,
       transposed},
      {"attention",
       {1056, 1, 1},
       {128, 1, 1},
       256,
       size_t(1056) * 128 * 32,
       nullptr,
       attention},
      {"reduce", {16384, 1, 1}, {256, 1, 1}, 1024, 16384, blockSum},
      {"scan", {32768, 1, 1}, {256, 1, 1}, 512, 16 * M, prefixSum},
      {"scanCub", {16384, 1, 1}, {128, 1, 1}, 1024, 16 * M, prefixSum},
      {"histogram", {4096, 1, 1}, {256, 1, 1}, 4096, M, byteCount},
      {"radixSortCub", {16384, 1, 1}, {128, 1, 1}, 1024, 16 * M, sorted},
      {"bitonicSort", {8192, 1, 1}, {512, 1, 1}, 1024, 8 * M, sorted},
      {"stencil2D",
       {128, 256, 1},
       {32, 16, 1},
       4096,
       16 * M,
       nullptr,
       laplacian<2, 2>},
      {"stencil3D",
       {8, 32, 8},
       {32, 8, 1},
       256,
       16 * M,
       nullptr,
       laplacian<3, 1>},
      {"convolution",
       {65536, 1, 1},
       {256, 1, 1},
       63,
       16 * M,
       nullptr,
       convolved},
      {"fft", {16384, 1, 1}, {256, 1, 1}, 512, 16 * M, nullptr, spectrum},
      {"nBody",
       {1056, 1, 1},
       {256, 1, 1},
       4096,
       size_t(1056) * 256 * 4,
       nullptr,
       force,
       0.01,
       4096},
      {"hashTable", {4096, 1, 1}, {256, 1, 1}, 2048, 8 * M, equalKeys},
      {"treeTraversal", {8192, 1, 1}, {128, 1, 1}, 4096, M, treeSum},
      {"cipher", {8192, 1, 1}, {256, 1, 1}, 14, 8 * M, enciphered},
      {"boundsChecked", {16384, 1, 1}, {256, 1, 1}, 1024, 4 * M, chainSum},
      {"warpReduce", {8192, 1, 1}, {256, 1, 1}, 100, 2 * M, warpSums},
  };
  return Cases;
}
