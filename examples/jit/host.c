/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* Compiles two identical kernels, and prints the PTX and what to launch. */

#include <nvptx-passes/nvptx-passes.h>
#include <stdio.h>

static const char IR[] = "target triple = \"nvptx64-nvidia-cuda\"\n"
                         "define ptx_kernel void @a() { ret void }\n"
                         "define ptx_kernel void @b() { ret void }\n";

int main(void) {
  NVPTXPassesResult *Result = NVPTXPassesCompile(
      IR, sizeof(IR) - 1, "sm_90", "+ptx80", "ptx-default<fold>", 3);
  const char *Error = NVPTXPassesGetError(Result);
  int Status = Error != NULL;
  if (Error)
    puts(Error);
  else
    printf("%s// for b launch %s\n", NVPTXPassesGetPTX(Result),
           NVPTXPassesResolveKernel(Result, "b"));
  NVPTXPassesDispose(Result);
  return Status;
}
