// Unrolling one loop hides from LLVM the guard that also bounds the next.
// REQUIRES: hook
// RUN: %clang -O3 --offload-arch=sm_90 --cuda-device-only -S %s -o %t && %ptxas-verify < %t
// RUN: grep div.rn %t | count 14
__global__ void k(float *P, const int *Lengths, int Rows) {
  for (int Row = 0; Row < Rows; ++Row) {
    int N = Lengths[Row] & 0xffffff;
    if (N > 6)
      continue;
    float S = P[Row];
    for (int I = 0; I <= N; ++I)
      S = S / (S + I);
    for (int I = 0; I <= N; ++I)
      S = (S - I) / S;
    P[Row] = S;
  }
}
