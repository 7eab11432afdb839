// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Math functions that clang's device code has in another form than nvcc's.
// enable_if makes each a better choice than clang's, which has the same types.

#ifndef NVPTX_PASSES_DIALECT_DEVICEMATH_H
#define NVPTX_PASSES_DIALECT_DEVICEMATH_H
#pragma clang system_header

#include "Traits.h"

// A double since C++11, also on the host. clang's is the float of C++98, which
// overflows and rounds earlier.
__NVPTX_PASSES_INLINE double(pow)(float __base, int __exponent)
    __attribute__((enable_if(true, ""))) {
  return (pow)(double(__base), __exponent);
}

// clang's reads 32 bits, although clock_t has 64.
__NVPTX_PASSES_INLINE long(clock)() __attribute__((enable_if(true, ""))) {
  return clock64();
}

// clang declares these, and never defines them.
__NVPTX_PASSES_INLINE double(nan)(const char *__tag)
    __attribute__((enable_if(true, ""))) {
  return __nv_nan(reinterpret_cast<const signed char *>(__tag));
}
__NVPTX_PASSES_INLINE float(nanf)(const char *__tag)
    __attribute__((enable_if(true, ""))) {
  return __nv_nanf(reinterpret_cast<const signed char *>(__tag));
}

namespace std {
using ::nan;
using ::nanf;
using ::pow;
} // namespace std

#endif
