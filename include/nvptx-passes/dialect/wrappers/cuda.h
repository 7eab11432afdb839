// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clang includes the driver's header in every file, only to learn CUDA_VERSION.
// nvcc does not, so a program may test for that macro or use the header's
// names.

#pragma clang system_header

#ifdef NVPTX_PASSES_DIALECT_ASNVCC_H
#include_next <cuda.h>
#else
#include <stdint.h>
typedef uint32_t cuuint32_t;
#endif
