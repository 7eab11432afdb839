// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// This header of cuRAND declares blockDim and threadIdx with nvcc's types.
// clang includes it in every file to mend that. Here it waits until it is asked
// for.

#pragma clang system_header

#ifdef NVPTX_PASSES_DIALECT_ASNVCC_H
#pragma push_macro("dim3")
#pragma push_macro("uint3")
#define dim3 __cuda_builtin_blockDim_t
#define uint3 __cuda_builtin_threadIdx_t
#include_next <curand_mtgp32_kernel.h>
#pragma pop_macro("dim3")
#pragma pop_macro("uint3")
#endif
