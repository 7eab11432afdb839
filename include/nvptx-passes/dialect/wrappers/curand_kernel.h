// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// cuRAND's header would find its neighbour, and not the wrapper of that.

#pragma clang system_header

#include <curand_mtgp32_kernel.h>

#include_next <curand_kernel.h>
