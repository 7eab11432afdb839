// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads a library, calls its run(), unloads it, and does all that again.

#include <cuda_runtime.h>

#include "Check.h"
#include <dlfcn.h>

int main(int Argc, char **Argv) {
  CHECK(Argc == 2);
  for (int Round = 0; Round != 2; ++Round) {
    void *Library = dlopen(Argv[1], RTLD_NOW);
    CHECK(Library != nullptr);
    reinterpret_cast<void (*)()>(dlsym(Library, "run"))();
    CHECK(dlclose(Library) == 0);
    std::puts(dlopen(Argv[1], RTLD_NOW | RTLD_NOLOAD) ? "it stays"
                                                      : "it is gone");
  }
}
