// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loops over the bits of a word, as people write them. Each ends for all
// inputs.

#ifndef NVPTX_PASSES_TEST_GPU_BITLOOPS_H
#define NVPTX_PASSES_TEST_GPU_BITLOOPS_H

// LOOP(name, type of X, statements that leave a result in R). N is below 70.
// clang-format off
#define BIT_LOOPS(LOOP)                                                        \
  LOOP(clear, unsigned, int C = 0; for (; X; X &= X - 1) ++C; R = C)           \
  LOOP(clearWide, Wide, int C = N; while (X) { X &= X - 1; C += 3; } R = C)    \
  LOOP(clearByte, unsigned char, for (; X; X &= X - 1) ++R)                    \
  LOOP(clearOnce, unsigned, do ++R; while (X &= X - 1))                        \
  LOOP(clearIsolated, unsigned, for (; X; X -= X & -X) ++R)                    \
  LOOP(lastCleared, unsigned, for (; X; X &= X - 1) R = X)                     \
  LOOP(sum, unsigned, int C = 0; for (; X; X >>= 1) C += X & 1; R = C)         \
  LOOP(sumWide, Wide, int C = 0; for (; X; X >>= 1) if (X & 1) ++C; R = C)     \
  LOOP(sumSigned, int, int C = 0; for (; X > 0; X /= 2) C += X % 2; R = C)     \
  LOOP(sumSome, int, for (int I = 0; I < N; ++I, X >>= 1) R += X & 1)          \
  LOOP(sumIndexed, unsigned, for (int I = 0; I < N % 33; ++I) R += X >> I & 1) \
  LOOP(sumAll, unsigned, int C = 0;                                            \
       for (int I = 0; I < 32; ++I) C += X >> I & 1; R = C)                    \
  LOOP(sumAllWide, Wide, int C = 0;                                            \
       for (int I = 0; I < 64; ++I) C += X >> I & 1; R = C)                    \
  LOOP(sumMasked, unsigned, int C = 0;                                         \
       for (int I = 0; I < 32; ++I) if (X & 1U << I) ++C; R = C)               \
  LOOP(length, unsigned, for (; X; X >>= 1) ++R)                               \
  LOOP(logarithm, Wide, while (X >>= 1) ++R)                                   \
  LOOP(logarithmSigned, int, for (; X > 1; X >>= 1) ++R; R += Wide(X) << 8)    \
  LOOP(fitByte, unsigned, for (; X > 255; X >>= 1) ++R; R += X << 8)           \
  LOOP(trailingZeros, unsigned, if (X) for (; !(X & 1); X >>= 1) ++R;          \
       R += Wide(X) << 8)                                                      \
  LOOP(trailingOnes, Wide, for (; X & 1; X >>= 1) ++R)                         \
  LOOP(leadingZeros, unsigned, if (X) for (; !(X >> 31); X <<= 1) ++R)         \
  LOOP(leadingOnes, Wide, for (; X >> 63; X <<= 1) ++R)                        \
  LOOP(shiftOut, unsigned, for (; X; X <<= 1) ++R)                             \
  LOOP(roundUp, unsigned, unsigned P = 1; while (P < X / 2) P *= 2; R = P)     \
  LOOP(roundUpSigned, int, for (int P = 4; P < X / 2; P <<= 1) ++R)            \
  LOOP(reverse, unsigned, unsigned Y = N;                                      \
       for (int I = 0; I < N; ++I, X >>= 1) Y = Y << 1 | (X & 1); R = Y)       \
  LOOP(reverseSigned, int,                                                     \
       for (int I = N; I > 0; --I, X >>= 1) R = R * 2 + (X & 1))               \
  LOOP(reverseIndexed, Wide, unsigned Y = 0;                                   \
       for (int I = 0; I < N % 65; ++I) Y = Y << 1 | (X >> I & 1); R = Y)      \
  LOOP(reverseUsed, unsigned, for (; X; X >>= 1) R = R << 1 | (X & 1))
// clang-format on

using Wide = unsigned long long;

#define DEFINE_BIT_LOOP(Name, Type, ...)                                       \
  Wide Name(Wide Word, int N) {                                                \
    auto X = static_cast<Type>(Word);                                          \
    Wide R = 0;                                                                \
    __VA_ARGS__;                                                               \
    return R;                                                                  \
  }

#endif
