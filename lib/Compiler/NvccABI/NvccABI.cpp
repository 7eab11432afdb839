// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs before any other pass, which may then assume what it likes of the names.

#include "Compiler/NvccABI/NvccABI.h"

#include "Compiler/IR/Compat.h"
#include "Compiler/NvccABI/Assembly.h"
#include "Compiler/NvccABI/Checks.h"
#include "Compiler/NvccABI/Managed.h"
#include "Compiler/NvccABI/Registration.h"
#include "Compiler/NvccABI/Symbols.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace nvptx_passes {

// nvcc does so even without optimisation. So a header such as MPI's may define
// a class in terms of a library that the program does not link.
static void dropUnusedInlineDefinitions(Module &M) {
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
}

static Error adaptHost(Module &M, const PluginJob &Job) {
  if (Error E = adaptHostSymbols(M, Job))
    return E;
  if (Error E = lowerManagedForHost(M))
    return E;
  nameForDeviceLinker(M, Job.Id);
  registerBeforeConstructors(M);
  returnIfNotConfigured(M);
  dropUnusedInlineDefinitions(M);
  return checkHost(M, Job);
}

static Error adaptDevice(Module &M, const PluginJob &Job) {
  // Here that is how files call each other, so no pipeline may leave it out.
  ModuleContext Unused{};
  passClassesByAddress(M, Unused);
  adaptDeviceSymbols(M, Job);
  lowerManagedForDevice(M);
  keepAssemblyThatReads(M);
  return checkDevice(M, Job);
}

void followNvccABI(Module &M, const PluginJob &Job) {
  if (Error E = compat::tripleOf(M).isNVPTX() ? adaptDevice(M, Job)
                                              : adaptHost(M, Job))
    M.getContext().emitError(toString(std::move(E)));
}

} // namespace nvptx_passes
