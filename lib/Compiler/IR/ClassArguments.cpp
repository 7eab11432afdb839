// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Metadata cannot name a type, so it holds a poison value of each.

#include "Compiler/IR/ClassArguments.h"

#include "Compiler/IR/Markers.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptx_passes {

void noteClassArguments(Module &M) {
  auto IsMarker = [](const Constant *C) {
    auto *GV = dyn_cast<GlobalVariable>(C);
    return GV && GV->getSection() == marker::ClassArgument;
  };
  if (none_of(make_pointer_range(M.globals()), IsMarker))
    return;
  removeFromUsedLists(M, IsMarker);
  for (GlobalVariable &GV : make_early_inc_range(M.globals()))
    if (IsMarker(&GV)) {
      M.getOrInsertNamedMetadata(marker::ClassArgument)
          ->addOperand(MDNode::get(
              M.getContext(),
              ConstantAsMetadata::get(PoisonValue::get(GV.getValueType()))));
      GV.removeDeadConstantUsers();
      GV.eraseFromParent();
    }
}

SmallPtrSet<Type *, 8> takeClassArguments(Module &M) {
  SmallPtrSet<Type *, 8> Classes;
  if (NamedMDNode *List = M.getNamedMetadata(marker::ClassArgument)) {
    for (const MDNode *Entry : List->operands())
      for (const MDOperand &Operand : Entry->operands())
        if (auto *Value = mdconst::dyn_extract_or_null<Constant>(Operand))
          Classes.insert(Value->getType());
    List->eraseFromParent();
  }
  return Classes;
}

} // namespace nvptx_passes
