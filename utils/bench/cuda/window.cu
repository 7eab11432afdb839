// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One of many small files, by -DPART=N. Each has eight kernels, and shares
// seven of them with the next. It is for -nocudainc, so that a thousand compile
// quickly.

#define JOIN_WORDS(A, B) A##B
#define JOIN(A, B) JOIN_WORDS(A, B)

struct dim3 { // NOLINT(readability-identifier-naming)
  unsigned X, Y, Z;
};
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **,
                                unsigned long, void *);

template <unsigned Seed> __attribute__((global)) void mix(unsigned *Data) {
#pragma unroll
  for (unsigned I = 0; I != 48; ++I)
    Data[I] = Data[I + 1] * (Seed * 2654435761U + I) ^ Data[I + Seed % 5 + 2];
}

void (*JOIN(Kernels, PART)[])(unsigned *) = {
    mix<PART>,     mix<PART + 1>, mix<PART + 2>, mix<PART + 3>,
    mix<PART + 4>, mix<PART + 5>, mix<PART + 6>, mix<PART + 7>};
