// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvcc-clang puts this in front of libcu++'s header. Under NDEBUG and nvcc,
// that declares one __assert_fail for both sides, and clang has one for each.

#pragma clang system_header

#ifdef NDEBUG
extern "C" void __assert_fail(const char *, const char *, unsigned,
                              const char *) noexcept __attribute__((noreturn));
#define __assert_fail __unused_assert_fail
#endif
#include_next <cuda/std/__cccl/assert.h>
#undef __assert_fail
