// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For some builtins clang calls the C or C++ runtime, such as tgammaf or
// __cxa_pure_virtual. nvcc has those built in, so no device library defines
// them. This program is linked with the same runtime, which thus is the list.

#include "Nvcc/Externals.h"

#include "Support/Names.h"
#include "llvm/ADT/STLExtras.h"
#include <dlfcn.h>

using namespace llvm;

namespace nvptx_passes {

static bool isRuntimeFunction(const PTXItem &Item) {
  return Item.Kind == PTXItem::Function &&
         !is_contained({"malloc", "free", "vprintf"}, Item.Name) &&
         dlsym(RTLD_DEFAULT, Item.Name.str().c_str());
}

Error checkExternals(const PTXModule &M) {
  for (const PTXItem &Item : M.Items) {
    if (!Item.IsExtern)
      continue;
    if (isRuntimeFunction(Item))
      return createStringError("clang's code calls '" + Item.Name +
                               "', which the device lacks");
    // nvcc writes a class's tables only into the files that use them.
    if (Item.Name.starts_with("_ZT") && isVariable(&Item))
      return createStringError("clang's code needs the " +
                               readableName(Item.Name) + " from another file");
  }
  return Error::success();
}

} // namespace nvptx_passes
