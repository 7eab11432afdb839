// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Statistics of the columns of a table. Each thread takes one column.

#pragma once

constexpr int Rows = 4096, Columns = 16384, Threads = 128;

template <class T>
__global__ void averageColumns(T *Averages, const T *Table, int Count,
                               int Width) {
  int Column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  T Sum = 0;
  for (int Row = 0; Row < Count; ++Row)
    Sum += Table[Row * Width + Column];
  Averages[Column] = Sum / static_cast<T>(Count);
}

void findMeans(float *Means, const float *Table);
/// Overwrites the table.
void findSkews(float *Skews, float *Table, const float *Means);
