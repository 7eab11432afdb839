// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A CUDA runtime that has only __managed__ variables. Like the real one, it
// gives them their addresses when their module is loaded.

#include <cstddef>
#include <cstdio>
#include <cstdlib>

static char Module;
static struct {
  void **Pointer;
  size_t Size;
} Variables[8];
static int Count;

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
extern "C" {
void *__cudaRegisterFatBinary() { return &Module; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterManagedVar(void *, void **Pointer, const char *,
                              const char *Name, int, size_t Size) {
  printf("%s has %zu bytes\n", Name, Size);
  Variables[Count++] = {Pointer, Size};
}
char __cudaInitModule(void *Handle) {
  for (int I = 0; I != Count; ++I)
    if (Handle == &Module && !*Variables[I].Pointer)
      *Variables[I].Pointer = calloc(1, Variables[I].Size);
  return 1;
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
