// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One instruction of PTX for each operation, order and scope. Once inlined, the
// switches fold. As in PTX's mapping of C++, sequential consistency is a
// fence.sc and then the same access with a weaker order.

#ifndef NVPTX_PASSES_DIALECT_ATOMICINSTRUCTIONS_H
#define NVPTX_PASSES_DIALECT_ATOMICINSTRUCTIONS_H
#pragma clang system_header

#include "Traits.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#if __CUDA_ARCH__ >= 900
#define __NVPTX_PASSES_CLUSTER ".cluster"
#else
#define __NVPTX_PASSES_CLUSTER ".gpu"
#endif

// Each of these reads the variables __order and __scope.
#define __NVPTX_PASSES_SCOPED(__before, __after, ...)                          \
  if (__scope <= __NV_THREAD_SCOPE_BLOCK)                                      \
    asm volatile(__before ".cta" __after : __VA_ARGS__ : "memory");            \
  else if (__scope == __NV_THREAD_SCOPE_CLUSTER)                               \
    asm volatile(__before __NVPTX_PASSES_CLUSTER __after                       \
                 : __VA_ARGS__                                                 \
                 : "memory");                                                  \
  else if (__scope == __NV_THREAD_SCOPE_DEVICE)                                \
    asm volatile(__before ".gpu" __after : __VA_ARGS__ : "memory");            \
  else                                                                         \
    asm volatile(__before ".sys" __after : __VA_ARGS__ : "memory")

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
// Before sm_70 there are no orders, only fences.
#define __NVPTX_PASSES_FENCED(...)                                             \
  if (__order >= __NV_ATOMIC_RELEASE)                                          \
    __fence(__scope);                                                          \
  __VA_ARGS__;                                                                 \
  if (__order != __NV_ATOMIC_RELAXED && __order != __NV_ATOMIC_RELEASE)        \
  __fence(__scope)
#define __NVPTX_PASSES_ATOM(__open, __rest, ...)                               \
  __NVPTX_PASSES_FENCED(                                                       \
      __NVPTX_PASSES_SCOPED(__open "atom", __rest, __VA_ARGS__))
#define __NVPTX_PASSES_LD(__open, __rest, ...)                                 \
  __NVPTX_PASSES_FENCED(                                                       \
      asm volatile(__open "ld.volatile" __rest:__VA_ARGS__ : "memory"))
#define __NVPTX_PASSES_ST(__open, __rest, ...)                                 \
  __NVPTX_PASSES_FENCED(                                                       \
      asm volatile(__open "st.volatile" __rest:__VA_ARGS__ : "memory"))
#else
#define __NVPTX_PASSES_ORDERED(__wanted, __start, __rest, ...)                 \
  if (__wanted) {                                                              \
    __NVPTX_PASSES_SCOPED(__start, __rest, __VA_ARGS__);                       \
  }
#define __NVPTX_PASSES_ATOM(__open, __rest, ...)                                                        \
  __fence_if_sequential(__order, __scope);                                                              \
  __NVPTX_PASSES_ORDERED(__order == __NV_ATOMIC_RELAXED,                                                \
                         __open "atom.relaxed", __rest, __VA_ARGS__)                                    \
  else __NVPTX_PASSES_ORDERED(                                                                          \
      __order == __NV_ATOMIC_RELEASE, __open "atom.release", __rest,                                    \
      __VA_ARGS__) else __NVPTX_PASSES_ORDERED(__order == __NV_ATOMIC_ACQ_REL,                          \
                                               __open "atom.acq_rel", __rest,                           \
                                               __VA_ARGS__) else __NVPTX_PASSES_ORDERED(true,           \
                                                                                        __open          \
                                                                                        "atom.acquire", \
                                                                                        __rest,         \
                                                                                        __VA_ARGS__)
#define __NVPTX_PASSES_LD(__open, __rest, ...)                                 \
  __fence_if_sequential(__order, __scope);                                     \
  __NVPTX_PASSES_ORDERED(__order == __NV_ATOMIC_RELAXED, __open "ld.relaxed",  \
                         __rest, __VA_ARGS__)                                  \
  else __NVPTX_PASSES_ORDERED(true, __open "ld.acquire", __rest, __VA_ARGS__)
#define __NVPTX_PASSES_ST(__open, __rest, ...)                                 \
  __fence_if_sequential(__order, __scope);                                     \
  __NVPTX_PASSES_ORDERED(__order == __NV_ATOMIC_RELAXED ||                     \
                             __order == __NV_ATOMIC_SEQ_CST,                   \
                         __open "st.relaxed", __rest, __VA_ARGS__)             \
  else __NVPTX_PASSES_ORDERED(true, __open "st.release", __rest, __VA_ARGS__)
#endif

namespace __nvptx_passes {

__NVPTX_PASSES_INLINE void __fence(int __scope) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
  if (__scope <= __NV_THREAD_SCOPE_BLOCK)
    asm volatile("membar.cta;" : : : "memory");
  else if (__scope <= __NV_THREAD_SCOPE_DEVICE)
    asm volatile("membar.gl;" : : : "memory");
  else
    asm volatile("membar.sys;" : : : "memory");
#else
  __NVPTX_PASSES_SCOPED("fence.sc", ";", :);
#endif
}

__NVPTX_PASSES_INLINE void __fence_if_sequential(int __order, int __scope) {
  if (__order == __NV_ATOMIC_SEQ_CST)
    __fence(__scope);
}

#define __NVPTX_PASSES_MODIFY(__name, __type, __operation, __reg)              \
  __NVPTX_PASSES_INLINE __type __name(                                         \
      const volatile void *__at, __type __operand, int __order, int __scope) { \
    __type __old;                                                              \
    __NVPTX_PASSES_ATOM("", __operation " %0, [%1], %2;",                      \
                        "=" __reg(__old) : "l"(__at), __reg(__operand));       \
    return __old;                                                              \
  }
#define __NVPTX_PASSES_ON_BITS(__name, __operation, __kind)                    \
  __NVPTX_PASSES_MODIFY(__name, unsigned, __operation __kind "32", "r")        \
  __NVPTX_PASSES_MODIFY(__name, unsigned long long, __operation __kind "64",   \
                        "l")
#define __NVPTX_PASSES_ON_INTEGERS(__name, __operation)                        \
  __NVPTX_PASSES_ON_BITS(__name, __operation, ".u")                            \
  __NVPTX_PASSES_MODIFY(__name, int, __operation ".s32", "r")                  \
  __NVPTX_PASSES_MODIFY(__name, long long, __operation ".s64", "l")

__NVPTX_PASSES_ON_BITS(__atom_and, ".and", ".b")
__NVPTX_PASSES_ON_BITS(__atom_or, ".or", ".b")
__NVPTX_PASSES_ON_BITS(__atom_xor, ".xor", ".b")
__NVPTX_PASSES_ON_BITS(__atom_add, ".add", ".u")
__NVPTX_PASSES_MODIFY(__atom_add, float, ".add.f32", "f")
__NVPTX_PASSES_MODIFY(__atom_add, double, ".add.f64", "d")
__NVPTX_PASSES_ON_INTEGERS(__atom_min, ".min")
__NVPTX_PASSES_ON_INTEGERS(__atom_max, ".max")

// These leave the old contents in __bits.
#define __NVPTX_PASSES_ON_WORD(__name, __bytes, ...)                           \
  __NVPTX_PASSES_INLINE void __name(                                           \
      const volatile void *__at, __word<__bytes> &__bits,                      \
      __word<__bytes> __new, int __order, int __scope) {                       \
    __VA_ARGS__;                                                               \
  }
#define __NVPTX_PASSES_MOVES(__bytes, __type, __reg)                           \
  __NVPTX_PASSES_ON_WORD(                                                      \
      __load, __bytes,                                                         \
      __NVPTX_PASSES_LD("", __type " %0, [%1];",                               \
                        "=" __reg(__bits.__low) : "l"(__at)))                  \
  __NVPTX_PASSES_ON_WORD(__store, __bytes,                                     \
                         __NVPTX_PASSES_ST("",                                 \
                                           __type " [%0], %1;", : "l"(__at),   \
                                           __reg(__new.__low)))
#define __NVPTX_PASSES_COMPARE(__bytes, __type, __reg)                         \
  __NVPTX_PASSES_ON_WORD(                                                      \
      __compare, __bytes,                                                      \
      __NVPTX_PASSES_ATOM("", ".cas" __type " %0, [%1], %0, %2;",              \
                          "+" __reg(__bits.__low) : "l"(__at),                 \
                          __reg(__new.__low)))
#define __NVPTX_PASSES_EXCHANGE(__bytes, __type, __reg)                        \
  __NVPTX_PASSES_ON_WORD(                                                      \
      __exchange, __bytes,                                                     \
      __NVPTX_PASSES_ATOM("", ".exch" __type " %0, [%1], %2;",                 \
                          "=" __reg(__bits.__low) : "l"(__at),                 \
                          __reg(__new.__low)))

__NVPTX_PASSES_MOVES(1, ".u8", "h")
__NVPTX_PASSES_MOVES(2, ".b16", "h")
__NVPTX_PASSES_MOVES(4, ".b32", "r")
__NVPTX_PASSES_MOVES(8, ".b64", "l")
__NVPTX_PASSES_COMPARE(2, ".b16", "h")
__NVPTX_PASSES_COMPARE(4, ".b32", "r")
__NVPTX_PASSES_COMPARE(8, ".b64", "l")
__NVPTX_PASSES_EXCHANGE(4, ".b32", "r")
__NVPTX_PASSES_EXCHANGE(8, ".b64", "l")

#define __NVPTX_PASSES_WIDE(__name, __access, __text)                          \
  __NVPTX_PASSES_ON_WORD(__name, 16,                                           \
                         __access("{ .reg .b128 old, new; mov.b128 old, {%0, " \
                                  "%1}; mov.b128 new, {%3, %4}; ",             \
                                  __text " mov.b128 {%0, %1}, old; }",         \
                                  "+l"(__bits.__low),                          \
                                  "+l"(__bits.__high) : "l"(__at),             \
                                  "l"(__new.__low), "l"(__new.__high)))

__NVPTX_PASSES_WIDE(__load, __NVPTX_PASSES_LD, ".b128 old, [%2];")
__NVPTX_PASSES_WIDE(__store, __NVPTX_PASSES_ST, ".b128 [%2], new;")
__NVPTX_PASSES_WIDE(__compare, __NVPTX_PASSES_ATOM,
                    ".cas.b128 old, [%2], old, new;")
__NVPTX_PASSES_WIDE(__exchange, __NVPTX_PASSES_ATOM,
                    ".exch.b128 old, [%2], new;")

} // namespace __nvptx_passes

#endif
