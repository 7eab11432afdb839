// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Templates for the other headers, which include no library's: a program's own
// names must not meet more than they did.

#ifndef NVPTX_PASSES_DIALECT_TRAITS_H
#define NVPTX_PASSES_DIALECT_TRAITS_H
#pragma clang system_header

namespace __nvptx_passes {

template <bool, class _Type = void> struct __only_if {};
template <class _Type> struct __only_if<true, _Type> {
  using __type = _Type;
};

/// As a parameter, it converts its argument and deduces nothing.
template <class _Type> using __as = typename __only_if<true, _Type>::__type;

/// Without const and volatile.
template <class _Type> struct __plain {
  using __type = _Type;
};
template <class _Type> struct __plain<const _Type> : __plain<_Type> {};
template <class _Type> struct __plain<volatile _Type> : __plain<_Type> {};
template <class _Type> struct __plain<const volatile _Type> : __plain<_Type> {};
template <class _Type> using __value = typename __plain<_Type>::__type;

/// Takes any number. As a parameter, it makes its function the last choice.
template <class _Type> struct __converted {
  template <class _Given, class = typename __only_if<__is_arithmetic(_Given) ||
                                                     __is_enum(_Given)>::__type>
  constexpr __converted(_Given __given) : __number(_Type(__given)) {}

  _Type __number;
};

/// What a register of inline assembly takes for a value of this size.
template <unsigned _Size> struct __word;
template <> struct __word<1> {
  unsigned short __low;
};
template <> struct __word<2> {
  unsigned short __low;
};
template <> struct __word<4> {
  unsigned __low;
};
template <> struct __word<8> {
  unsigned long long __low;
};
template <> struct __word<16> {
  unsigned long long __low, __high;
};

#define __NVPTX_PASSES_INLINE __attribute__((device, always_inline)) inline

template <class _Type>
__NVPTX_PASSES_INLINE __word<sizeof(_Type)> __pack(const _Type *__from) {
  __word<sizeof(_Type)> __bits{};
  __builtin_memcpy(&__bits, const_cast<const __value<_Type> *>(__from),
                   sizeof(_Type));
  return __bits;
}

template <class _Type>
__NVPTX_PASSES_INLINE void __unpack(__word<sizeof(_Type)> __bits, _Type *__to) {
  __builtin_memcpy(static_cast<void *>(const_cast<__value<_Type> *>(__to)),
                   &__bits, sizeof(_Type));
}

} // namespace __nvptx_passes

#endif
