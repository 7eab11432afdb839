// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// min, max, isfinite, clock and their kin in host code. Each argument goes
// through a class, which makes these the last choice: a call that compiles
// without this header means what it did.

#ifndef NVPTX_PASSES_DIALECT_HOSTMATH_H
#define NVPTX_PASSES_DIALECT_HOSTMATH_H
#pragma clang system_header

#include "Traits.h"

namespace __nvptx_passes {

/// Takes what the usual promotions make a _Type.
template <class _Type> struct __operand {
  template <
      class _Given, class _Plain = __value<_Given>,
      class = typename __only_if<__is_arithmetic(_Plain) ||
                                 __is_enum(_Plain)>::__type,
      class = typename __only_if<__is_same(decltype(+_Plain()), _Type)>::__type>
  constexpr __operand(_Given __given) : __number(__given) {}

  _Type __number;
};

/// Takes any integer, as the functions of <cmath> do.
struct __integer {
  template <class _Given,
            class = typename __only_if<__is_integral(_Given)>::__type>
  constexpr __integer(_Given __given) : __number(double(__given)) {}

  double __number;
};

} // namespace __nvptx_passes

#define __NVPTX_PASSES_EXTREME(__name, __left, __right, __result, __choice)    \
  template <class = void>                                                      \
  inline __result(__name)(__nvptx_passes::__operand<__left> __first,           \
                          __nvptx_passes::__operand<__right> __second) {       \
    __result __a = __first.__number, __b = __second.__number;                  \
    return __choice;                                                           \
  }
#define __NVPTX_PASSES_INTEGERS(__left, __right, __result)                     \
  __NVPTX_PASSES_EXTREME(min, __left, __right, __result,                       \
                         __a < __b ? __a : __b)                                \
  __NVPTX_PASSES_EXTREME(max, __left, __right, __result, __a > __b ? __a : __b)
#define __NVPTX_PASSES_WIDTH(__signed_type)                                    \
  __NVPTX_PASSES_INTEGERS(__signed_type, __signed_type, __signed_type)         \
  __NVPTX_PASSES_INTEGERS(__signed_type, unsigned __signed_type,               \
                          unsigned __signed_type)                              \
  __NVPTX_PASSES_INTEGERS(unsigned __signed_type, __signed_type,               \
                          unsigned __signed_type)                              \
  __NVPTX_PASSES_INTEGERS(unsigned __signed_type, unsigned __signed_type,      \
                          unsigned __signed_type)
#define __NVPTX_PASSES_REALS(__left, __right, __result)                        \
  __NVPTX_PASSES_EXTREME(min, __left, __right, __result,                       \
                         __builtin_fmin(__a, __b))                             \
  __NVPTX_PASSES_EXTREME(max, __left, __right, __result,                       \
                         __builtin_fmax(__a, __b))

#define __NVPTX_PASSES_EXTREMES                                                \
  __NVPTX_PASSES_WIDTH(int)                                                    \
  __NVPTX_PASSES_WIDTH(long)                                                   \
  __NVPTX_PASSES_WIDTH(long long)                                              \
  __NVPTX_PASSES_REALS(float, float, float)                                    \
  __NVPTX_PASSES_REALS(float, double, double)                                  \
  __NVPTX_PASSES_REALS(double, float, double)                                  \
  __NVPTX_PASSES_REALS(double, double, double)

__NVPTX_PASSES_EXTREMES

// Not templates, so that device code can still take the address of clang's.
#define __NVPTX_PASSES_NAMED(__name, __type, __order)                          \
  inline __type(__name)(__nvptx_passes::__converted<__type> __a,               \
                        __nvptx_passes::__converted<__type> __b) {             \
    return __a.__number __order __b.__number ? __a.__number : __b.__number;    \
  }

__NVPTX_PASSES_NAMED(umin, unsigned, <)
__NVPTX_PASSES_NAMED(umax, unsigned, >)
__NVPTX_PASSES_NAMED(llmin, long long, <)
__NVPTX_PASSES_NAMED(llmax, long long, >)
__NVPTX_PASSES_NAMED(ullmin, unsigned long long, <)
__NVPTX_PASSES_NAMED(ullmax, unsigned long long, >)

#define __NVPTX_PASSES_SWAP(__bits, __type)                                    \
  inline __type(__nv_bswap##__bits)(__nvptx_passes::__converted<__type> __x) { \
    return __builtin_bswap##__bits(__x.__number);                              \
  }

__NVPTX_PASSES_SWAP(16, unsigned short)
__NVPTX_PASSES_SWAP(32, unsigned)
__NVPTX_PASSES_SWAP(64, unsigned long long)

// pass_object_size leaves `&modf` and `&sincos` to the C library's.
inline float(modf)(__nvptx_passes::__converted<float> __x,
                   float *const __whole __attribute__((pass_object_size(0)))) {
  return __builtin_modff(__x.__number, __whole);
}

inline void(sincos)(__nvptx_passes::__converted<float> __x,
                    float *const __sine __attribute__((pass_object_size(0))),
                    float *__cosine) {
  *__sine = __builtin_sinf(__x.__number);
  *__cosine = __builtin_cosf(__x.__number);
}

#define __NVPTX_PASSES_TEST(__name, __class)                                   \
  template <class = void> inline bool(__name)(__nvptx_passes::__class __x) {   \
    return __builtin_##__name(__x.__number);                                   \
  }
#define __NVPTX_PASSES_TESTS(__name)                                           \
  __NVPTX_PASSES_TEST(__name, __integer)                                       \
  __NVPTX_PASSES_TEST(__name, __operand<float>)                                \
  __NVPTX_PASSES_TEST(__name, __operand<double>)                               \
  __NVPTX_PASSES_TEST(__name, __operand<long double>)

__NVPTX_PASSES_TESTS(isfinite)
__NVPTX_PASSES_TESTS(isinf)
__NVPTX_PASSES_TESTS(isnan)
__NVPTX_PASSES_TESTS(signbit)

// nvcc includes all of <time.h>, whose other names a program may be using.
#if defined(__GLIBC__) && !defined(CLOCKS_PER_SEC)
extern "C" long clock() noexcept;
constexpr long CLOCKS_PER_SEC = 1000000;
#endif

#endif
