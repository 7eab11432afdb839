// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Seven kernels, to whose symbols each compiler adds something of its own.

template <class F> __global__ void apply(F Function, int *P) { Function(P); }
static __global__ void internal(int *P) { *P = 1; }

namespace {
struct Hidden {};
__global__ void anonymous(int *P, Hidden) { *P = 2; }
} // namespace

namespace outer {
static __global__ void nested(int *P) { *P = 3; }
static void withLambda(int *P) {
  apply<<<1, 1>>>([] __device__(int *Q) { *Q = 4; }, P);
}
} // namespace outer

extern "C" __global__ void plain(int *P) { *P = 5; }

void launch(int *P) {
  internal<<<1, 1>>>(P);
  anonymous<<<1, 1>>>(P, {});
  outer::nested<<<1, 1>>>(P);
  outer::withLambda(P);
  apply<<<1, 1>>>([] __device__(int *Q) { *Q = 6; }, P);
  apply<<<1, 1>>>([] __device__(int *Q) { *Q = 7; }, P);
}
