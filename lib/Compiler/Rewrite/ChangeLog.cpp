// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A change is a node !{"function", "rewrite"}.

#include "Compiler/Rewrite/ChangeLog.h"

#include "Compiler/Analysis/Calls/Reachability.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/IR/TextRecords.h"

using namespace llvm;

namespace nvptx_passes {

void startChangeLog(Module &M) { M.getOrInsertNamedMetadata(marker::Changes); }

bool keepsChangeLog(const Module &M) {
  return M.getNamedMetadata(marker::Changes);
}

void noteChanges(StringRef Rewrite, ArrayRef<Function *> Changed) {
  if (Changed.empty() || !keepsChangeLog(*Changed[0]->getParent()))
    return;
  for (Function *F : functionsReaching(Changed))
    addTextRecord(*F->getParent(), marker::Changes, {F->getName(), Rewrite});
}

ChangeLog readChangeLog(const Module &M) {
  ChangeLog Log;
  for (auto [Name, Rewrite] : textRecords<2>(M, marker::Changes))
    Log[Name].emplace(Rewrite);
  return Log;
}

} // namespace nvptx_passes
