// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The mean of each column.

#include "stats.cuh"

void findMeans(float *Means, const float *Table) {
  averageColumns<<<Columns / Threads, Threads>>>(Means, Table, Rows, Columns);
}
