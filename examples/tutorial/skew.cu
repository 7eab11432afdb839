// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The third central moment of each column.

#include "stats.cuh"

__global__ void cubeDeviations(float *Table, const float *Means, int Count) {
  int Column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  for (int Row = static_cast<int>(blockIdx.y); Row < Count; Row += 64) {
    float &Cell = Table[Row * Columns + Column];
    Cell = powf(Cell - Means[Column], 3);
  }
}

void findSkews(float *Skews, float *Table, const float *Means) {
  cubeDeviations<<<dim3(Columns / Threads, 64), Threads>>>(Table, Means, Rows);
  averageColumns<<<Columns / Threads, Threads>>>(Skews, Table, Rows, Columns);
}
