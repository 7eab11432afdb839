/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* The C interface: from LLVM IR to PTX in one call. It keeps no state, and any
 * number of threads may call it at once. */

#ifndef NVPTX_PASSES_C_H
#define NVPTX_PASSES_C_H

#include "nvptx-passes/Version.h"
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Owns every string that is read from it. */
typedef struct NVPTXPassesResult NVPTXPassesResult;

/* The struct behind LLVMModuleRef. */
struct LLVMOpaqueModule;

/* Compiles Size bytes of LLVM IR, text or bitcode. CPU is "sm_90" or the like.
 * Features ("+ptx83") and Passes (pipeline text) may be NULL, for none and for
 * "ptx-default". OptLevel is 0 to 3. Never returns NULL. */
NVPTXPassesResult *NVPTXPassesCompile(const char *IR, size_t Size,
                                      const char *CPU, const char *Features,
                                      const char *Passes, unsigned OptLevel);

/* The same for a module of the LLVM that this library is linked with.
 * Afterwards the module is fit only for LLVMDisposeModule. */
NVPTXPassesResult *NVPTXPassesCompileModule(struct LLVMOpaqueModule *Module,
                                            const char *CPU,
                                            const char *Features,
                                            const char *Passes,
                                            unsigned OptLevel);

/* NULL on success. */
const char *NVPTXPassesGetError(const NVPTXPassesResult *Result);
/* NULL on failure. */
const char *NVPTXPassesGetPTX(const NVPTXPassesResult *Result);
/* The fold map as JSON; NULL on failure. */
const char *NVPTXPassesGetFoldMap(const NVPTXPassesResult *Result);
/* The kernel to launch for Name: Name itself, unless it was folded away. */
const char *NVPTXPassesResolveKernel(const NVPTXPassesResult *Result,
                                     const char *Name);
/* One a line; empty if there are none. */
const char *NVPTXPassesGetWarnings(const NVPTXPassesResult *Result);

void NVPTXPassesDispose(NVPTXPassesResult *Result);

#ifdef __cplusplus
}
#endif

#endif
