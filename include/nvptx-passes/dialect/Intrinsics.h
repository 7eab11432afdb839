// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The device functions of CUDA's headers that clang leaves out, or undefined.

#ifndef NVPTX_PASSES_DIALECT_INTRINSICS_H
#define NVPTX_PASSES_DIALECT_INTRINSICS_H
#pragma clang system_header

#include "Traits.h"

__NVPTX_PASSES_INLINE float(__tanhf)(__nvptx_passes::__converted<float> __x) {
#if __CUDA_ARCH__ >= 750
  asm("tanh.approx.f32 %0, %0;" : "+f"(__x.__number));
  return __x.__number;
#else
  return __nv_tanhf(__x.__number);
#endif
}

// CUDA's headers call these, and leave them to the compiler. A later clang may
// define them itself.
#if __clang_major__ <= 23
extern "C" {
__NVPTX_PASSES_INLINE unsigned short __nv_bswap16_impl(unsigned short __x) {
  return __builtin_bswap16(__x);
}
__NVPTX_PASSES_INLINE unsigned __nv_bswap32_impl(unsigned __x) {
  return __builtin_bswap32(__x);
}
__NVPTX_PASSES_INLINE unsigned long long
__nv_bswap64_impl(unsigned long long __x) {
  return __builtin_bswap64(__x);
}
__NVPTX_PASSES_INLINE unsigned __nv_isGridConstant_impl(const void *__at) {
  unsigned __is;
  asm("{ .reg .pred is; isspacep.param is, %1; selp.u32 %0, 1, 0, is; }"
      : "=r"(__is)
      : "l"(__at));
  return __is;
}
}
#endif

#endif
