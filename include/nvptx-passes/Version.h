/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* The version of these headers, for C and C++. The build reads it here. */

#ifndef NVPTX_PASSES_VERSION_H
#define NVPTX_PASSES_VERSION_H

#define NVPTX_PASSES_VERSION_MAJOR 0
#define NVPTX_PASSES_VERSION_MINOR 2
#define NVPTX_PASSES_VERSION_PATCH 0

#define NVPTX_PASSES_QUOTE(Major, Minor, Patch) #Major "." #Minor "." #Patch
#define NVPTX_PASSES_JOIN(Major, Minor, Patch)                                 \
  NVPTX_PASSES_QUOTE(Major, Minor, Patch)
/* "0.2.0" and so on. */
#define NVPTX_PASSES_VERSION                                                   \
  NVPTX_PASSES_JOIN(NVPTX_PASSES_VERSION_MAJOR, NVPTX_PASSES_VERSION_MINOR,    \
                    NVPTX_PASSES_VERSION_PATCH)

#endif
