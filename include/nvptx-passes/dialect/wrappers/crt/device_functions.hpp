// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clang includes CUDA's header with an empty __host__, and on the host with a
// made-up architecture. That takes the DPX functions from the host.

#pragma clang system_header

// Their host code calls these. AsNvcc.h has the definitions.
static inline int(min)(int, int);
static inline int(max)(int, int);
static inline unsigned(min)(unsigned, unsigned);
static inline unsigned(max)(unsigned, unsigned);

#pragma push_macro("__host__")
#undef __host__
#define __host__ __attribute__((host))
#pragma push_macro("__CUDA_ARCH__")
#if __CUDA_ARCH__ == 9999
#undef __CUDA_ARCH__
#endif
#include_next <crt/device_functions.hpp>
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__host__")
