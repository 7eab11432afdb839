// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loops over bits against the CPU, and digests of the packed built-ins for
// comparison with a stock build.

#include "BitLoops.h"
#include "Check.h"

#define ON_BOTH(...) __host__ __device__ DEFINE_BIT_LOOP(__VA_ARGS__)
BIT_LOOPS(ON_BOTH)

template <Wide Loop(Wide, int)> __global__ void apply(Wide *Words) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Words[I] = Loop(Words[I], I % 70);
}

static void checkLoops() {
  std::mt19937_64 Engine(1);
  std::vector<Wide> Words(1 << 16);
  for (Wide &Word : Words) {
    Word = Engine() % 2 ? Engine() : ~0ULL;
    Word >>= Engine() % 64;
    Word <<= Engine() % 2 ? Engine() % 64 : 0;
    Word ^= Engine() % 4 ? 0 : ~0ULL;
  }
#define RUN(Name, ...)                                                         \
  {                                                                            \
    DeviceArray<Wide> Results(Words);                                          \
    apply<Name><<<Words.size() / 256, 256>>>(Results.Data);                    \
    CHECK(holds(Results, [&](int I) { return Name(Words[I], I % 70); }));      \
  }
  BIT_LOOPS(RUN)
}

template <class Fn>
__global__ void combine(Fn Operation, const unsigned *X, unsigned *Y) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Y[I] = Operation(X[I], Y[I]);
}

// Each lane sees every pair of bytes, beside random lanes and beside extremes.
static void printPacked() {
  std::mt19937 Engine(1);
  std::vector<unsigned> Operands[2];
  const unsigned Extremes[] = {0, 1, 0x7f, 0x80, 0xff};
  for (unsigned I = 0; I != 8 << 16; ++I)
    for (unsigned Side : {0, 1}) {
      unsigned Word = 0;
      for (unsigned Lane = 0; Lane != 4; ++Lane) {
        unsigned Other = I >> 18 ? Engine() : Extremes[Engine() % 5];
        Word =
            Word << 8 | ((I >> 16) % 4 == Lane ? I >> 8 * Side : Other) % 256;
      }
      Operands[Side].push_back(Word);
    }
  DeviceArray<unsigned> Left(Operands[0]);
  auto Print = [&](const char *Name, auto Operation) {
    DeviceArray<unsigned> Right(Operands[1]);
    combine<<<Left.Size / 256, 256>>>(Operation, Left.Data, Right.Data);
    printDigest(Name, Right.read());
  };
#define PRINT(Call)                                                            \
  Print(#Call, [] __device__(unsigned X, unsigned Y) { return Call; });
#define UNARY(Name) PRINT(__v##Name##2(X)) PRINT(__v##Name##4(X))
#define BINARY(Name) PRINT(__v##Name##2(X, Y)) PRINT(__v##Name##4(X, Y))
#define BOTH_SIGNS(Name) BINARY(Name##s) BINARY(Name##u)
#define COMPARISONS(Name)                                                      \
  BINARY(Name##eq)                                                             \
  BINARY(Name##ne)                                                             \
  BOTH_SIGNS(Name##ge)                                                         \
  BOTH_SIGNS(Name##gt) BOTH_SIGNS(Name##le) BOTH_SIGNS(Name##lt)
  // clang-format off
  UNARY(abs) UNARY(absss) UNARY(neg) UNARY(negss)
  BINARY(add) BINARY(addss) BINARY(addus) BINARY(sub) BINARY(subss) BINARY(subus)
  BOTH_SIGNS(absdiff) BOTH_SIGNS(avg) BOTH_SIGNS(max) BOTH_SIGNS(min)
  BOTH_SIGNS(sad) COMPARISONS(cmp) COMPARISONS(set)
  // clang-format on
}

int main() {
  checkLoops();
  printPacked();
}
