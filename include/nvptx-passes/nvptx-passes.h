/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* The C interface: from LLVM IR to PTX or a cubin. It keeps no state, and any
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

/* LLVM IR, as text or bitcode. The name is for errors, and may be NULL. */
typedef struct {
  const char *Name;
  const char *IR;
  size_t Size;
} NVPTXPassesModule;

/* A module's name or a source file. What is not known is empty or 0. */
typedef struct {
  const char *File;
  unsigned Line, Column;
} NVPTXPassesPlace;

/* The stack and the static shared memory are in bytes. */
typedef struct {
  const char *Name;
  unsigned Registers, Stack, Shared;
} NVPTXPassesKernel;

/* What a pass did to a function or, if IsMissed, why it did not. */
typedef struct {
  const char *Pass, *Function, *Message;
  NVPTXPassesPlace Place;
  int IsMissed;
} NVPTXPassesRemark;

/* The struct behind LLVMModuleRef. */
struct LLVMOpaqueModule;

/* Compiles Size bytes of LLVM IR, text or bitcode. CPU is "sm_90" or the like.
 * Features ("+ptx83") and Passes (pipeline text) may be NULL, for none and for
 * "ptx-default". OptLevel is 0 to 3. Never returns NULL.
 * An unresolved symbol is an error, unless Passes says that the code will be
 * linked with more: "ptx-default<ptxas-flag=-c>". */
NVPTXPassesResult *NVPTXPassesCompile(const char *IR, size_t Size,
                                      const char *CPU, const char *Features,
                                      const char *Passes, unsigned OptLevel);

/* The same with Count options, each "name=value". An unknown one is an error.
 *
 *   cpu=sm_90            required
 *   features=+ptx83
 *   passes=ptx-default
 *   opt-level=3
 *   optimize=0           1 runs LLVM's optimiser first, with our rewrites
 *   libdevice=PATH       or "auto", for that of the toolkit of ptxas
 *   output=ptx           "cubin" assembles it too
 *   ptxas=PATH           default: on PATH, in $CUDA_PATH or /usr/local/cuda
 *   ptxas-flag=FLAG      may be repeated
 *   unresolved=error     "warn" for code that will be linked with more
 *   ftz=0                1 flushes denormal floats to zero
 *   prec-div=1           0 approximates the division of floats
 *   prec-sqrt=1          0 approximates the square root of floats
 *   fma=0|1              whether to fuse; by default the IR's flags decide
 *   nvvm-ir=0            1 reads atomics and conversions as libNVVM does
 *   remarks=0            1 keeps the remarks of our passes
 *   keep-ir=0            1 keeps the optimised IR
 *   trusted=0            1 reads the IR without a trial in a child process
 *   catch-fatal-errors=1 0 leaves LLVM's handler of fatal errors alone */
NVPTXPassesResult *NVPTXPassesCompileWith(const char *IR, size_t Size,
                                          const char *const *Options,
                                          size_t Count);

/* The same for ModuleCount modules, which it links. */
NVPTXPassesResult *NVPTXPassesLinkAndCompile(const NVPTXPassesModule *Modules,
                                             size_t ModuleCount,
                                             const char *const *Options,
                                             size_t Count);

/* Replaces LLVM's handler of fatal errors, so that an instruction which the SM
 * lacks is an error value. The first compile does this by itself. */
void NVPTXPassesCatchFatalErrors(void);

/* As NVPTXPassesCompile, for a module of the LLVM that the static library is
 * linked with; the shared library does not have it.
 * Afterwards the module is fit only for LLVMDisposeModule. */
NVPTXPassesResult *NVPTXPassesCompileModule(struct LLVMOpaqueModule *Module,
                                            const char *CPU,
                                            const char *Features,
                                            const char *Passes,
                                            unsigned OptLevel);

/* NULL on success. */
const char *NVPTXPassesGetError(const NVPTXPassesResult *Result);
NVPTXPassesPlace NVPTXPassesGetErrorPlace(const NVPTXPassesResult *Result);
/* There are none without output=cubin. */
const NVPTXPassesKernel *NVPTXPassesGetKernels(const NVPTXPassesResult *Result,
                                               size_t *Count);
/* There are none without remarks=1. */
const NVPTXPassesRemark *NVPTXPassesGetRemarks(const NVPTXPassesResult *Result,
                                               size_t *Count);
/* NULL without keep-ir=1. */
const char *NVPTXPassesGetIR(const NVPTXPassesResult *Result);
/* NULL on failure. */
const char *NVPTXPassesGetPTX(const NVPTXPassesResult *Result);
/* NULL unless a cubin was made. Size may be NULL. */
const void *NVPTXPassesGetCubin(const NVPTXPassesResult *Result, size_t *Size);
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
