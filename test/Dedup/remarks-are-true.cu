// A near miss has the same instructions, and its remark names the real cause.
// REQUIRES: hook
// DEFINE: %{remarks} = %clang -O2 --offload-arch=sm_80 --cuda-device-only -S -o %t.ptx -Rpass-missed=ptx-dedup -fno-caret-diagnostics %s
// RUN: %{remarks} 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %{remarks} -gline-tables-only 2>&1 | FileCheck %s --check-prefixes=CHECK,LINES --implicit-check-not=remark:
#define KERNEL extern "C" __global__ void

KERNEL down(float *P) { *P = floorf(*P); }
KERNEL up(float *P) { *P = ceilf(*P); }

static __device__ __noinline__ int square(int X) { return X * X; }
static __device__ __noinline__ int cube(int X) { return X * X * X; }
KERNEL squares(int *P) { *P = square(*P); }
KERNEL cubes(int *P) { *P = cube(*P); }

// CHECK: remark: 'misses' has the instructions of 'hits' but stays apart: one uses 'Misses' where the other uses 'Hits'
__device__ int Hits, Misses;
KERNEL hits() { ++Hits; }
KERNEL misses() { ++Misses; }

// LINES: remark: 'reset' has the instructions of 'clear' but stays apart: they come from different source lines
KERNEL clear(short *P) { *P = 0; }
KERNEL reset(short *P) { *P = 0; }
