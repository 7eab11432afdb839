// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's structural hash, with what that leaves out and a tuner cares about:
// launch bounds, sizes, assembly and pragmas. Users store these hashes, so a
// change here needs a new version of the tuning file.

#include "Analysis/Fingerprint.h"

#include "Analysis/Reach.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptx_passes {

using Hashes = SmallVector<stable_hash>;

static void addPragmas(const MDNode &Loop, Hashes &Parts) {
  for (const MDOperand &Operand : drop_begin(Loop.operands()))
    if (auto *Option = dyn_cast_or_null<MDTuple>(Operand))
      for (const MDOperand &Word : Option->operands()) {
        if (auto *Name = dyn_cast_or_null<MDString>(Word))
          Parts.push_back(xxh3_64bits(Name->getString()));
        else if (auto *Count = mdconst::dyn_extract_or_null<ConstantInt>(Word))
          Parts.push_back(Count->getLimitedValue());
      }
}

static stable_hash hashOf(Function &F) {
  Hashes Parts{StructuralHash(F, /*DetailedHash=*/true)};
  for (Attribute Attr : F.getAttributes().getFnAttrs())
    if (Attr.isStringAttribute() && Attr.getKindAsString().starts_with("nvvm."))
      Parts.push_back(xxh3_64bits(Attr.getAsString()));
  auto AddSize = [&](Type *Ty) {
    if (Ty && Ty->isSized())
      Parts.push_back(
          F.getDataLayout().getTypeAllocSize(Ty).getKnownMinValue());
  };
  for (Argument &Parameter : F.args())
    AddSize(Parameter.getParamByValType());
  for (Instruction &I : instructions(F)) {
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      AddSize(Variable->getAllocatedType());
    else if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
      AddSize(Address->getSourceElementType());
    else if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
      Parts.push_back(xxh3_64bits(StringRef(
          cast<InlineAsm>(Call->getCalledOperand())->getAsmString())));
    if (MDNode *Loop = I.getMetadata(LLVMContext::MD_loop);
        Loop && Loop->getNumOperands())
      addPragmas(*Loop, Parts);
  }
  return stable_hash_combine(Parts);
}

std::string Fingerprints::of(Function &Kernel) {
  Hashes Parts;
  for (Function *F : functionsReachedFrom({&Kernel})) {
    auto [Entry, IsNew] = Known.try_emplace(F);
    if (IsNew)
      Entry->second = hashOf(*F);
    Parts.push_back(Entry->second);
  }
  return utohexstr(stable_hash_combine(Parts), /*LowerCase=*/true, 16);
}

} // namespace nvptx_passes
