// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The host reaches a __managed__ variable through the runtime, as with nvcc.
// clang-format off
// REQUIRES: nvcc, nvcc-clang
// RUN: %strict -ptx %s -o - | grep -F '.attribute(.managed)' | count 2
// RUN: for compiler in nvcc '%strict' '%strict -O2'; do $compiler -c %s -o %t.o && \
// RUN:   g++ %t.o %S/Inputs/ManagedRuntime.cpp -o %t && %t | FileCheck %s || exit 1; done
// CHECK-DAG: Counter has 4 bytes
// CHECK-DAG: Table has 80 bytes
// CHECK: 3 2.5 1
// RUN: not %strict -c -DCONSTANT %s -o %t.o 2>&1 | grep "'Counter' has no address"
// clang-format on

#include <cstdio>

__managed__ int Counter;
__device__ __managed__ double Table[10];

#ifdef CONSTANT
int *Address = &Counter;
#endif

int main(int Argc, char **) {
  Counter += 3;
  double *Chosen = Argc > 1 ? &Table[1] : &Table[7];
  *Chosen = 2.5;
  std::printf("%d %g %d\n", Counter, Table[7], int(Chosen - Table == 7));
}
