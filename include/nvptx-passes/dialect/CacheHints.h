// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads and stores with a cache hint: __ldca, __ldcg, __ldcs, __ldlu, __ldcv,
// __stwb, __stcg, __stcs and __stwt. Each is a template with an empty pack, so
// an overload from clang, from CUDA or from the program is preferred to it.

#ifndef NVPTX_PASSES_DIALECT_CACHEHINTS_H
#define NVPTX_PASSES_DIALECT_CACHEHINTS_H
#pragma clang system_header

#include "Traits.h"

namespace __nvptx_passes {

/// A number, or a vector such as float4, that one instruction can move.
template <class _Type, class = void> struct __is_vector {
  static constexpr bool __holds = false;
};
template <class _Type> struct __is_vector<_Type, decltype(void(&_Type::x))> {
  static constexpr bool __holds = __is_trivial(_Type);
};
template <class _Type, class _Result, class... _None>
using __if_movable =
    typename __only_if<(__is_arithmetic(_Type) ||
                        __is_vector<_Type>::__holds) &&
                           sizeof(_Type) == alignof(_Type) &&
                           sizeof(_Type) <= 16 && sizeof...(_None) == 0,
                       _Result>::__type;

} // namespace __nvptx_passes

#define __NVPTX_PASSES_LOAD_WORD(__name, __hint, __bytes, __type, __reg)       \
  __NVPTX_PASSES_INLINE void __name##_word(const void *__at,                   \
                                           __word<__bytes> &__bits) {          \
    asm volatile("ld.global." __hint "." __type " %0, [%1];"                   \
                 : "=" __reg(__bits.__low)                                     \
                 : "l"(__at)                                                   \
                 : "memory");                                                  \
  }
#define __NVPTX_PASSES_LOAD(__name, __hint)                                    \
  namespace __nvptx_passes {                                                   \
  __NVPTX_PASSES_LOAD_WORD(__name, __hint, 1, "u8", "h")                       \
  __NVPTX_PASSES_LOAD_WORD(__name, __hint, 2, "b16", "h")                      \
  __NVPTX_PASSES_LOAD_WORD(__name, __hint, 4, "b32", "r")                      \
  __NVPTX_PASSES_LOAD_WORD(__name, __hint, 8, "b64", "l")                      \
  __NVPTX_PASSES_INLINE void __name##_word(const void *__at,                   \
                                           __word<16> &__bits) {               \
    asm volatile("ld.global." __hint ".v2.b64 {%0, %1}, [%2];"                 \
                 : "=l"(__bits.__low), "=l"(__bits.__high)                     \
                 : "l"(__at)                                                   \
                 : "memory");                                                  \
  }                                                                            \
  }                                                                            \
  template <class _Type, class... _None>                                       \
  __NVPTX_PASSES_INLINE __nvptx_passes::__if_movable<_Type, _Type, _None...>   \
  __name(const _Type *__at, _None...) {                                        \
    __nvptx_passes::__word<sizeof(_Type)> __bits;                              \
    __nvptx_passes::__name##_word(__at, __bits);                               \
    _Type __result;                                                            \
    __nvptx_passes::__unpack(__bits, &__result);                               \
    return __result;                                                           \
  }

#define __NVPTX_PASSES_STORE_WORD(__name, __hint, __bytes, __type, __reg)      \
  __NVPTX_PASSES_INLINE void __name##_word(void *__at,                         \
                                           __word<__bytes> __bits) {           \
    asm volatile("st.global." __hint "." __type " [%0], %1;"                   \
                 :                                                             \
                 : "l"(__at), __reg(__bits.__low)                              \
                 : "memory");                                                  \
  }
#define __NVPTX_PASSES_STORE(__name, __hint)                                   \
  namespace __nvptx_passes {                                                   \
  __NVPTX_PASSES_STORE_WORD(__name, __hint, 1, "u8", "h")                      \
  __NVPTX_PASSES_STORE_WORD(__name, __hint, 2, "b16", "h")                     \
  __NVPTX_PASSES_STORE_WORD(__name, __hint, 4, "b32", "r")                     \
  __NVPTX_PASSES_STORE_WORD(__name, __hint, 8, "b64", "l")                     \
  __NVPTX_PASSES_INLINE void __name##_word(void *__at, __word<16> __bits) {    \
    asm volatile("st.global." __hint ".v2.b64 [%0], {%1, %2};"                 \
                 :                                                             \
                 : "l"(__at), "l"(__bits.__low), "l"(__bits.__high)            \
                 : "memory");                                                  \
  }                                                                            \
  }                                                                            \
  template <class _Type, class... _None>                                       \
  __NVPTX_PASSES_INLINE __nvptx_passes::__if_movable<_Type, void, _None...>    \
  __name(_Type *__at, __nvptx_passes::__as<_Type> __new, _None...) {           \
    __nvptx_passes::__name##_word(__at, __nvptx_passes::__pack(&__new));       \
  }

__NVPTX_PASSES_LOAD(__ldca, "ca")
__NVPTX_PASSES_LOAD(__ldcg, "cg")
__NVPTX_PASSES_LOAD(__ldcs, "cs")
__NVPTX_PASSES_LOAD(__ldlu, "lu")
__NVPTX_PASSES_LOAD(__ldcv, "cv")
__NVPTX_PASSES_STORE(__stwb, "wb")
__NVPTX_PASSES_STORE(__stcg, "cg")
__NVPTX_PASSES_STORE(__stcs, "cs")
__NVPTX_PASSES_STORE(__stwt, "wt")

#endif
