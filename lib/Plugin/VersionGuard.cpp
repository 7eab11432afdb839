// LLVM has no stable C++ ABI: in another major, this plugin would crash without a
// word. The check runs before any other constructor, and uses no C++ of LLVM.

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): LLVM's C API, from LLVM 16 on.
extern "C" [[gnu::weak]] void LLVMGetVersion(unsigned *Major, unsigned *Minor, unsigned *Patch);

[[gnu::constructor(101)]] static void checkHostVersion() {
  // A statically linked host may not export the function; nothing is known then.
  if (!LLVMGetVersion)
    return;
  unsigned Major = 0, Minor = 0, Patch = 0;
  LLVMGetVersion(&Major, &Minor, &Patch);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr, "error: nvptx-passes was built for LLVM %d, but this is LLVM %u; build it against LLVM %u\n",
               LLVM_VERSION_MAJOR, Major, Major);
  std::_Exit(1);
}
