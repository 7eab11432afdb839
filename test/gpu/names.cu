// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With ptxas-once as the assembler: kernels that differ in one opcode, and
// whose shared variables are named after it, keep their own code. Their twins,
// whose variables are named after other things, share it.

#include "Check.h"

// The variable is outside the kernel so that PTX has its name unmangled.
#define KERNEL(Name, Variable, Opcode)                                         \
  __shared__ int Variable[32];                                                 \
  extern "C" __global__ void Name(int *Out, int Operand) {                     \
    int Result;                                                                \
    asm(Opcode " %0, %1, %2;"                                                  \
        : "=r"(Result)                                                         \
        : "r"(100 + int(threadIdx.x)), "r"(Operand));                          \
    (Variable)[threadIdx.x] = Result;                                          \
    __syncthreads();                                                           \
    Out[threadIdx.x] = (Variable)[31 - threadIdx.x];                           \
  }

// NOLINTBEGIN(readability-identifier-naming): the names are the test.
KERNEL(sum, add, "add.s32")
KERNEL(difference, sub, "sub.s32")
KERNEL(rest, rem, "rem.s32")
KERNEL(sumAgain, ret, "add.s32")
KERNEL(differenceAgain, call, "sub.s32")
KERNEL(mov, v4, "rem.s32")
// NOLINTEND(readability-identifier-naming)

template <class Fn> static bool computes(void (*Kernel)(int *, int), Fn Op) {
  DeviceArray<int> Out(32);
  Kernel<<<1, 32>>>(Out.Data, 7);
  return holds(Out, [&](int T) { return Op(131 - T, 7); });
}

int main() {
  for (auto *Kernel : {sum, sumAgain})
    CHECK(computes(Kernel, [](int A, int B) { return A + B; }));
  for (auto *Kernel : {difference, differenceAgain})
    CHECK(computes(Kernel, [](int A, int B) { return A - B; }));
  for (auto *Kernel : {rest, mov})
    CHECK(computes(Kernel, [](int A, int B) { return A % B; }));
}
