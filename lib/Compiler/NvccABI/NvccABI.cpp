// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs before any other pass, which may then assume what it likes of the names.

#include "Compiler/NvccABI/NvccABI.h"

#include "Compiler/IR/Compat.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/NvccABI/Managed.h"
#include "Compiler/NvccABI/Registration.h"
#include "Compiler/NvccABI/Symbols.h"

using namespace llvm;

namespace nvptx_passes {

static Error adaptHost(Module &M, const PluginJob &Job) {
  if (Error E = adaptHostSymbols(M, Job))
    return E;
  if (Error E = lowerManagedForHost(M))
    return E;
  nameForDeviceLinker(M, Job.Id);
  registerBeforeConstructors(M);
  return Error::success();
}

static Error adaptDevice(Module &M, const PluginJob &Job) {
  for (const GlobalVariable &GV : M.globals())
    if (GV.getSection() == marker::PendingShared)
      return createStringError("the __shared__ variable " + quotedName(GV) +
                               " is initialized");
  adaptDeviceSymbols(M, Job);
  lowerManagedForDevice(M);
  return Error::success();
}

void followNvccABI(Module &M, const PluginJob &Job) {
  if (Error E = compat::tripleOf(M).isNVPTX() ? adaptDevice(M, Job)
                                              : adaptHost(M, Job))
    M.getContext().emitError(toString(std::move(E)));
}

} // namespace nvptx_passes
