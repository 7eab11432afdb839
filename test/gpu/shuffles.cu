// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every shuffle, legacy and _sync, for every type, width and offset: each lane
// against a model on the CPU.

#include "Check.h"
#include <type_traits>

enum Mode { Index, Up, Down, Xor, Modes };
constexpr int Widths = 5, Offsets = 6, Lanes = 32;

__host__ __device__ constexpr int offsetOf(int Which, int Width) {
  return Which < 2    ? Which
         : Which == 2 ? 31
                      : Width + (Which - 3) * (Which - 3);
}

// Differs in both halves of a 64-bit type, and is negative in a signed one.
template <class T> __host__ __device__ T valueOf(int Lane) {
  if constexpr (std::is_floating_point_v<T>)
    return T(Lane + 1) / T(-3);
  else
    return T(0x8000000080000000ULL + 0x100000003ULL * (Lane + 1));
}

// Deducing the result type compiles the body, and generates no code.
template <class T> __device__ auto checkOverloads(T V) {
#define RETURNS_T(Call) static_assert(std::is_same_v<decltype(Call), T>)
  RETURNS_T(__shfl(V, 0));
  RETURNS_T(__shfl_up(V, 0U));
  RETURNS_T(__shfl_down(V, 0U));
  RETURNS_T(__shfl_xor(V, 0));
  // Only an exact signature converts, so these check that offsets are unsigned.
  [[maybe_unused]] T (*Relative[])(T, unsigned, int) = {__shfl_up, __shfl_down};
  [[maybe_unused]] T (*Absolute[])(T, int, int) = {__shfl, __shfl_xor};
  RETURNS_T(__shfl_sync(~0U, V, 0));
  RETURNS_T(__shfl_up_sync(~0U, V, 0U));
  RETURNS_T(__shfl_down_sync(~0U, V, 0U));
  RETURNS_T(__shfl_xor_sync(~0U, V, 0));
  [[maybe_unused]] T (*RelativeSync[])(unsigned, T, unsigned, int) = {
      __shfl_up_sync, __shfl_down_sync};
  [[maybe_unused]] T (*AbsoluteSync[])(unsigned, T, int,
                                       int) = {__shfl_sync, __shfl_xor_sync};
}

template <class T, bool Sync> __global__ void shuffleAll(T *Out) {
  static_assert(std::is_void_v<decltype(checkOverloads(T()))>);
  T V = valueOf<T>(int(threadIdx.x));
  Out += threadIdx.x;
  for (int Width = 2; Width <= 32; Width *= 2)
    for (int Which = 0; Which != Offsets; ++Which, Out += Modes * Lanes) {
      int Offset = offsetOf(Which, Width);
      Out[Index * Lanes] =
          Sync ? __shfl_sync(~0U, V, Offset, Width) : __shfl(V, Offset, Width);
      Out[Up * Lanes] = Sync ? __shfl_up_sync(~0U, V, Offset, Width)
                             : __shfl_up(V, Offset, Width);
      Out[Down * Lanes] = Sync ? __shfl_down_sync(~0U, V, Offset, Width)
                               : __shfl_down(V, Offset, Width);
      Out[Xor * Lanes] = Sync ? __shfl_xor_sync(~0U, V, Offset, Width)
                              : __shfl_xor(V, Offset, Width);
    }
}

// The hardware reads five bits of the offset.
static int sourceLane(int How, int Lane, int Offset, int Width) {
  int First = Lane / Width * Width, Last = First + Width - 1;
  Offset %= 32;
  if (How == Index)
    return First + Offset % Width;
  if (How == Up)
    return Lane - Offset >= First ? Lane - Offset : Lane;
  int Source = How == Down ? Lane + Offset : Lane ^ Offset;
  return Source <= Last ? Source : Lane;
}

template <class T> void checkType() {
  for (auto *Kernel : {shuffleAll<T, false>, shuffleAll<T, true>}) {
    DeviceArray<T> Out(Widths * Offsets * Modes * Lanes);
    Kernel<<<1, Lanes>>>(Out.Data);
    CHECK(holds(Out, [](int I) {
      int Case = I / Lanes / Modes, Width = 2 << (Case / Offsets);
      return valueOf<T>(sourceLane(I / Lanes % Modes, I % Lanes,
                                   offsetOf(Case % Offsets, Width), Width));
    }));
  }
}

int main() {
  checkType<int>();
  checkType<unsigned>();
  checkType<long>();
  checkType<unsigned long>();
  checkType<long long>();
  checkType<unsigned long long>();
  checkType<float>();
  checkType<double>();
}
