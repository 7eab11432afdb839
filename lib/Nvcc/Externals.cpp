// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For some builtins clang calls the C or C++ runtime, such as tgammaf or
// __cxa_pure_virtual. nvcc has those built in, so no device library defines
// them. This program is linked with the same runtime, which thus is the list.

#include "Nvcc/Externals.h"

#include "llvm/ADT/STLExtras.h"
#include <dlfcn.h>

using namespace llvm;

namespace nvptx_passes {

Error checkExternals(const PTXModule &M) {
  for (const PTXItem &Item : M.Items)
    if (Item.IsExtern && Item.Kind == PTXItem::Function &&
        !is_contained({"malloc", "free", "vprintf"}, Item.Name) &&
        dlsym(RTLD_DEFAULT, Item.Name.str().c_str()))
      return createStringError("clang's code calls '" + Item.Name +
                               "', which the device lacks");
  return Error::success();
}

} // namespace nvptx_passes
