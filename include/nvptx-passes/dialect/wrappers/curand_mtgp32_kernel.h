// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clang includes this header of cuRAND in every CUDA file. nvcc does not, and
// so works with a toolkit that lacks the library.

#pragma clang system_header

#if __has_include_next(<curand_mtgp32_kernel.h>)
#include_next <curand_mtgp32_kernel.h>
#endif
