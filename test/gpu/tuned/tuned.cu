// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that is slow unless its divisor is a constant, which is 7 or the
// first argument. Checks its own result.

#include "../Check.h"

struct Radix {
  char Unread;
  unsigned long long Base;
  short Digits;
};

__host__ __device__ unsigned digitSum(unsigned long long Number, Radix R) {
  unsigned Sum = 0;
  for (int I = 0; I < R.Digits; ++I, Number /= R.Base)
    Sum += Number % R.Base;
  return Sum;
}

constexpr unsigned long long Spread = 0x9e3779b97f4a7c15;

extern "C" __global__ void digits(unsigned *Out, Radix R, int Round) {
  unsigned Me = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Me] = digitSum(Me * Spread, R) + Round;
}

int main(int Argc, char **Argv) {
  constexpr int Size = 1 << 20, Rounds = 10;
  Radix R{0, Argc > 1 ? std::strtoull(Argv[1], nullptr, 10) : 7, 20};
  DeviceArray<unsigned> Out(Size);
  for (int Round = 1; Round <= Rounds; ++Round)
    digits<<<Size / 256, 256>>>(Out.Data, R, Round);
  CHECK(holds(Out, [&](int I) { return digitSum(I * Spread, R) + Rounds; }));
}
