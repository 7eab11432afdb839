// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What nvcc-clang adds to the dialect. It works only with the plugin as that
// launcher starts it. What cannot be done here is an error, so that the file
// goes to nvcc.

#ifndef NVPTX_PASSES_DIALECT_ASNVCC_H
#define NVPTX_PASSES_DIALECT_ASNVCC_H
#pragma clang system_header

#if !__has_attribute(nvptx_passes_shared)
#error "the plugin of nvptx-passes is not loaded"
#endif

#undef __managed__
#define __managed__ __attribute__((device, section("__nv_managed_data__")))

#undef __shared__
#define __shared__ __attribute__((shared, nvptx_passes_shared))

// clang has no wrappers for lambdas. The plugin lets only libcu++ ask.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// This pragma changes how a function is called.
#pragma GCC poison nv_abi

// nvcc's own headers include these, and programs rely on it.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// With nvcc, these win over a template on the host, and are not the last
// choice.
#undef __NVPTX_PASSES_EXTREME
#define __NVPTX_PASSES_EXTREME(__name, __left, __right, __result, __choice)    \
  static inline __result(__name)(__left __first, __right __second) {           \
    __result __a = __first, __b = __second;                                    \
    return __choice;                                                           \
  }
__NVPTX_PASSES_EXTREMES

static inline float(exp10)(float __x) { return exp10f(__x); }

// With _FORTIFY_SOURCE it is a macro for a function that only the host has.
#undef printf

#endif
