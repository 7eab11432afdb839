// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every benchmark kernel has two inputs, an output and a size. What each
// computes is stated again, for the CPU, in harness/Cases.cpp.

#ifndef NVPTX_PASSES_BENCH_KERNEL_H
#define NVPTX_PASSES_BENCH_KERNEL_H

#include <cstddef>

#define KERNEL extern "C" __global__ void

#endif
