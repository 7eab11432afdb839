// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Checks the statistics of a table in which every fourth row is 4, and the rest
// 0.

#include "stats.cuh"

#include <cmath>
#include <cstdio>
#include <vector>

int main() {
  std::vector<float> Host(size_t(Rows) * Columns);
  for (size_t At = 0; At != Host.size(); ++At)
    Host[At] = At / Columns % 4 == 0 ? 4 : 0;
  size_t Bytes = Host.size() * sizeof(float);
  float *Table = nullptr, *Means = nullptr, *Skews = nullptr;
  cudaMalloc(&Table, Bytes);
  cudaMalloc(&Means, Columns * sizeof(float));
  cudaMalloc(&Skews, Columns * sizeof(float));
  for (int Round = 0; Round != 10; ++Round) {
    cudaMemcpy(Table, Host.data(), Bytes, cudaMemcpyHostToDevice);
    findMeans(Means, Table);
    findSkews(Skews, Table, Means);
  }
  float Skew = 0;
  cudaMemcpy(&Skew, Skews, sizeof(float), cudaMemcpyDeviceToHost);
  if (cudaError_t Status = cudaGetLastError()) {
    std::fprintf(stderr, "error: %s\n", cudaGetErrorString(Status));
    return 1;
  }
  std::printf("the third moment is %.3f\n", Skew);
  return std::fabs(Skew - 6) < 1e-3F ? 0 : 1;
}
