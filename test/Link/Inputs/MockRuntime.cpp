// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A CUDA runtime that prints what is registered with it, and writes each fatbin
// to a file in the current folder. It aborts at a call that is out of turn.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {
struct Wrapper {
  uint32_t Magic, Version;
  const char *Fatbin;
};
struct Module {
  enum { Open = 1, Ended, Gone } State;
  int Number;
};
constexpr int MaxModules = 4096;
} // namespace

static int advance(void *Handle, int From, int By) {
  auto *M = static_cast<Module *>(Handle);
  if (M->State != From)
    abort();
  M->State = decltype(M->State)(From + By);
  return M->Number;
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
extern "C" {
void *__cudaRegisterFatBinary(const Wrapper *W) {
  static Module All[MaxModules];
  static int Count;
  uint64_t Size;
  memcpy(&Size, W->Fatbin + 8, sizeof(Size));
  char Name[32];
  snprintf(Name, sizeof(Name), "%d.fatbin", Count);
  FILE *File = fopen(Name, "wb");
  if (W->Magic != 0x466243b1 || uintptr_t(W->Fatbin) % 8 || !File ||
      Count == MaxModules)
    abort();
  fwrite(W->Fatbin, 1, 16 + Size, File);
  fclose(File);
  printf("module %d\n", Count);
  All[Count] = {Module::Open, Count};
  return &All[Count++];
}
void __cudaRegisterFunction(void *Handle, const void *Stub, const char *,
                            const char *Name) {
  printf("kernel %d %p %s\n", advance(Handle, Module::Open, 0), Stub, Name);
}
void __cudaRegisterVar(void *Handle, const void *Host, const char *,
                       const char *Name) {
  printf("variable %d %p %s\n", advance(Handle, Module::Open, 0), Host, Name);
}
void __cudaRegisterFatBinaryEnd(void *Handle) {
  advance(Handle, Module::Open, 1);
}
void __cudaUnregisterFatBinary(void *Handle) {
  printf("gone %d\n", advance(Handle, Module::Ended, 1));
}
void __cudaPopCallConfiguration() {}
void __cudaInitModule() {}
void __cudaGetKernel() {}
void __cudaLaunchKernel() {}
void cudaLaunchKernel() {}
void cudaMemcpyToSymbol() {}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
