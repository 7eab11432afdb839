// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The __nv_atomic_ functions of CUDA 12.8 and later, and atomicCAS and
// atomicExch of 16 bytes.

#ifndef NVPTX_PASSES_DIALECT_ATOMICS_H
#define NVPTX_PASSES_DIALECT_ATOMICS_H
#pragma clang system_header

#include "AtomicInstructions.h"

namespace __nvptx_passes {

/// The type in which an instruction takes a _Type.
template <class _Type, bool _KeepsSign, unsigned = sizeof(_Type),
          bool = __is_integral(_Type)>
struct __register {
  using __type = _Type;
};
template <class _Type, bool _KeepsSign>
struct __register<_Type, _KeepsSign, 4, true> {
  using __type =
      decltype(__builtin_choose_expr(_KeepsSign && _Type(-1) < 0, 0, 0U));
};
template <class _Type, bool _KeepsSign>
struct __register<_Type, _KeepsSign, 8, true> {
  using __type =
      decltype(__builtin_choose_expr(_KeepsSign && _Type(-1) < 0, 0LL, 0ULL));
};

template <unsigned _Size>
__NVPTX_PASSES_INLINE bool __are_equal(__word<_Size> __a, __word<_Size> __b) {
  return __a.__low == __b.__low;
}
__NVPTX_PASSES_INLINE bool __are_equal(__word<16> __a, __word<16> __b) {
  return __a.__low == __b.__low && __a.__high == __b.__high;
}

// One instruction has to do for both outcomes of a comparison.
__NVPTX_PASSES_INLINE int __stronger(int __success, int __failure) {
  return __success == __NV_ATOMIC_RELEASE && __failure != __NV_ATOMIC_RELAXED &&
                 __failure != __NV_ATOMIC_SEQ_CST
             ? __NV_ATOMIC_ACQ_REL
         : __success > __failure ? __success
                                 : __failure;
}

/// As a parameter, it makes its function the last choice.
template <class _Type> struct __address {
  constexpr __address(_Type *__given) : __pointer(__given) {}

  _Type *__pointer;
};

template <class _Type>
using __wide_address =
    typename __only_if<sizeof(_Type) == 16 && alignof(_Type) >= 16 &&
                           __is_trivially_copyable(_Type),
                       __address<_Type>>::__type;

} // namespace __nvptx_passes

#define __NVPTX_PASSES_HOW int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __NVPTX_PASSES_VALUE                                                   \
  __nvptx_passes::__as<__nvptx_passes::__value<_Type>>

#define __NVPTX_PASSES_ARITHMETIC(__name, __instruction, __keeps_sign, __sign) \
  template <class _Type>                                                       \
  __NVPTX_PASSES_INLINE __NVPTX_PASSES_VALUE __nv_atomic_fetch##__name(        \
      _Type *__at, __NVPTX_PASSES_VALUE __operand, __NVPTX_PASSES_HOW) {       \
    static_assert(__is_arithmetic(_Type) &&                                    \
                      (sizeof(_Type) == 4 || sizeof(_Type) == 8),              \
                  "only numbers of 4 or 8 bytes");                             \
    using _Register =                                                          \
        typename __nvptx_passes::__register<__nvptx_passes::__value<_Type>,    \
                                            __keeps_sign>::__type;             \
    return __nvptx_passes::__instruction(__at, __sign _Register(__operand),    \
                                         __order, __scope);                    \
  }                                                                            \
  template <class _Type>                                                       \
  __NVPTX_PASSES_INLINE void __nv_atomic##__name(                              \
      _Type *__at, __NVPTX_PASSES_VALUE __operand, __NVPTX_PASSES_HOW) {       \
    __nv_atomic_fetch##__name(__at, __operand, __order, __scope);              \
  }

__NVPTX_PASSES_ARITHMETIC(_add, __atom_add, false, +)
__NVPTX_PASSES_ARITHMETIC(_sub, __atom_add, false, -)
__NVPTX_PASSES_ARITHMETIC(_min, __atom_min, true, +)
__NVPTX_PASSES_ARITHMETIC(_max, __atom_max, true, +)
__NVPTX_PASSES_ARITHMETIC(_and, __atom_and, false, +)
__NVPTX_PASSES_ARITHMETIC(_or, __atom_or, false, +)
__NVPTX_PASSES_ARITHMETIC(_xor, __atom_xor, false, +)

template <class _Type>
__NVPTX_PASSES_INLINE void __nv_atomic_load(const _Type *__at,
                                            __NVPTX_PASSES_VALUE *__result,
                                            __NVPTX_PASSES_HOW) {
  __nvptx_passes::__word<sizeof(_Type)> __bits{};
  __nvptx_passes::__load(__at, __bits, {}, __order, __scope);
  __nvptx_passes::__unpack(__bits, __result);
}

template <class _Type>
__NVPTX_PASSES_INLINE __NVPTX_PASSES_VALUE
__nv_atomic_load_n(const _Type *__at, __NVPTX_PASSES_HOW) {
  __NVPTX_PASSES_VALUE __result;
  __nv_atomic_load(__at, &__result, __order, __scope);
  return __result;
}

template <class _Type>
__NVPTX_PASSES_INLINE void __nv_atomic_store(_Type *__at,
                                             const __NVPTX_PASSES_VALUE *__new,
                                             __NVPTX_PASSES_HOW) {
  __nvptx_passes::__word<sizeof(_Type)> __unused{};
  __nvptx_passes::__store(__at, __unused, __nvptx_passes::__pack(__new),
                          __order, __scope);
}

template <class _Type>
__NVPTX_PASSES_INLINE void __nv_atomic_store_n(_Type *__at,
                                               __NVPTX_PASSES_VALUE __new,
                                               __NVPTX_PASSES_HOW) {
  __nv_atomic_store(__at, &__new, __order, __scope);
}

template <class _Type>
__NVPTX_PASSES_INLINE void
__nv_atomic_exchange(_Type *__at, const __NVPTX_PASSES_VALUE *__new,
                     __NVPTX_PASSES_VALUE *__result, __NVPTX_PASSES_HOW) {
  __nvptx_passes::__word<sizeof(_Type)> __bits{};
  __nvptx_passes::__exchange(__at, __bits, __nvptx_passes::__pack(__new),
                             __order, __scope);
  __nvptx_passes::__unpack(__bits, __result);
}

template <class _Type>
__NVPTX_PASSES_INLINE __NVPTX_PASSES_VALUE __nv_atomic_exchange_n(
    _Type *__at, __NVPTX_PASSES_VALUE __new, __NVPTX_PASSES_HOW) {
  __nv_atomic_exchange(__at, &__new, &__new, __order, __scope);
  return __new;
}

template <class _Type>
__NVPTX_PASSES_INLINE bool
__nv_atomic_compare_exchange(_Type *__at, __NVPTX_PASSES_VALUE *__expected,
                             const __NVPTX_PASSES_VALUE *__new, bool,
                             int __success, __NVPTX_PASSES_HOW) {
  auto __wanted = __nvptx_passes::__pack(__expected), __found = __wanted;
  __nvptx_passes::__compare(__at, __found, __nvptx_passes::__pack(__new),
                            __nvptx_passes::__stronger(__success, __order),
                            __scope);
  if (__nvptx_passes::__are_equal(__found, __wanted))
    return true;
  __nvptx_passes::__unpack(__found, __expected);
  return false;
}

template <class _Type>
__NVPTX_PASSES_INLINE bool
__nv_atomic_compare_exchange_n(_Type *__at, __NVPTX_PASSES_VALUE *__expected,
                               __NVPTX_PASSES_VALUE __new, bool __weak,
                               int __success, __NVPTX_PASSES_HOW) {
  return __nv_atomic_compare_exchange(__at, __expected, &__new, __weak,
                                      __success, __order, __scope);
}

// As with nvcc, every order gives the strongest fence.
__NVPTX_PASSES_INLINE void __nv_atomic_thread_fence(__NVPTX_PASSES_HOW) {
  __nvptx_passes::__fence(__scope);
}

#define __NVPTX_PASSES_WIDE_ATOMICS(__suffix, __scope)                         \
  template <class _Type>                                                       \
  __NVPTX_PASSES_INLINE _Type(atomicCAS##__suffix)(                            \
      __nvptx_passes::__wide_address<_Type> __at, _Type __expected,            \
      _Type __new) {                                                           \
    __nv_atomic_compare_exchange(                                              \
        __at.__pointer, __builtin_addressof(__expected),                       \
        __builtin_addressof(__new), false, __NV_ATOMIC_RELAXED,                \
        __NV_ATOMIC_RELAXED, __scope);                                         \
    return __expected;                                                         \
  }                                                                            \
  template <class _Type>                                                       \
  __NVPTX_PASSES_INLINE _Type(atomicExch##__suffix)(                           \
      __nvptx_passes::__wide_address<_Type> __at, _Type __new) {               \
    __nv_atomic_exchange(__at.__pointer, __builtin_addressof(__new),           \
                         __builtin_addressof(__new), __NV_ATOMIC_RELAXED,      \
                         __scope);                                             \
    return __new;                                                              \
  }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__NVPTX_PASSES_WIDE_ATOMICS(, __NV_THREAD_SCOPE_DEVICE)
__NVPTX_PASSES_WIDE_ATOMICS(_block, __NV_THREAD_SCOPE_BLOCK)
__NVPTX_PASSES_WIDE_ATOMICS(_system, __NV_THREAD_SCOPE_SYSTEM)
#endif

#endif
