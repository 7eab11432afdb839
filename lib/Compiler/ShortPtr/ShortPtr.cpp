// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shared, local and constant addresses fit 32 bits, and 64-bit arithmetic on
// them costs registers. This pass narrows them in the data layout, after
// rewriting the IR to mean the same under either layout:
//
//   %p = load ptr addrspace(3), ptr %slot     %w = load i64, ptr %slot
//                                        ->   %p = inttoptr i64 %w to ptr addrspace(3)
//
// It is sound because an access needs only the low 32 bits, and all else that
// can see a pointer (memory, a call, a comparison, a cast) gets the 64 bits
// that it got before. No object changes its size or its offsets. A space for
// which that cannot be arranged stays wide in the whole module.

#include "nvptx-passes/ShortPtr.h"

#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/IR/TextRecords.h"
#include "Compiler/Rewrite/ChangeLog.h"
#include "Compiler/ShortPtr/Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr const char *PassName = "ptx-short-ptr";

static SpaceSet spacesOf(ShortPtrOptions Options) {
  SpaceSet Spaces;
  for (auto [Chosen, Space] : {std::pair(Options.Shared, SharedSpace),
                               {Options.Local, LocalSpace},
                               {Options.Const, ConstSpace}})
    if (Chosen)
      Spaces.insert(Space);
  return Spaces;
}

static SpaceSet recordedSpaces(const Module &M) {
  SpaceSet Spaces;
  if (NamedMDNode *Record = M.getNamedMetadata(marker::ShortPtr))
    for (MDNode *Entry : Record->operands())
      for (unsigned Space : {SharedSpace, ConstSpace, LocalSpace})
        if (Entry->getNumOperands() == 1 &&
            Entry->getOperand(0).equalsStr(spaceName(Space)))
          Spaces.insert(Space);
  return Spaces;
}

static void record(Module &M, const SpaceSet &Spaces) {
  SpaceSet Known = recordedSpaces(M);
  for (unsigned Space : Spaces)
    if (!Known.count(Space))
      addTextRecord(M, marker::ShortPtr, spaceName(Space));
}

static SpaceSet safeSpaces(Module &M, const SpaceSet &Wanted) {
  SpaceSet Safe;
  const Function *Anchor = anyDefinition(M);
  for (unsigned Space : Wanted) {
    if (M.getDataLayout().getPointerSizeInBits(Space) != 64)
      continue;
    std::optional<Obstacle> Found = findObstacle(M, Space);
    if (!Found)
      Safe.insert(Space);
    if (!Anchor)
      continue;
    if (!Found)
      remark(PassName, "Narrowed", *Anchor,
             {"pointers to ", named("Space", spaceName(Space)),
              " memory are 32-bit in this module"});
    else
      remarkMissed(
          PassName, "StaysWide", Found->At ? Site(*Found->At) : *Anchor,
          {"pointers to ", named("Space", spaceName(Space)),
           " memory stay 64-bit in this module",
           (Found->At ? "; in " + quotedName(*Found->At->getFunction()) + ", "
                      : "; "),
           named("Reason", Found->Reason)});
  }
  return Safe;
}

static void narrowLayout(Module &M, const SpaceSet &Spaces) {
  SmallVector<std::string> Pointers, Rest;
  for (StringRef Spec : split(M.getDataLayoutStr(), '-'))
    if (!Spec.empty() && Spec != "e")
      (Spec.starts_with("p") ? Pointers : Rest).emplace_back(Spec);
  for (unsigned Space : Spaces) {
    std::string Prefix = "p" + utostr(Space) + ":";
    erase_if(Pointers,
             [&](StringRef Spec) { return Spec.starts_with(Prefix); });
    Pointers.push_back(Prefix + "32:32");
  }
  sort(Pointers);
  append_range(Pointers, Rest);
  M.setDataLayout("e-" + join(Pointers, "-"));
}

static void noteNarrowing(Module &M, const SpaceSet &Spaces) {
  auto IsNarrowed = [&](const Value *V) {
    return V->getType()->isPointerTy() &&
           Spaces.count(V->getType()->getPointerAddressSpace());
  };
  SmallVector<Function *> Changed;
  for (Function &F : M)
    if (any_of(instructions(F), [&](Instruction &I) {
          return any_of(I.operands(), IsNarrowed);
        }))
      Changed.push_back(&F);
  noteChanges(NarrowingName, Changed);
}

bool ShortPtrPass::ranOn(const Module &M) { return !recordedSpaces(M).empty(); }

PreservedAnalyses ShortPtrPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!isDeviceModule(M))
    return PreservedAnalyses::all();

  RemarkScope Remarks;
  Remarks.Rewrite = NarrowingName;
  SpaceSet Wanted = spacesOf(Options);
  Wanted.merge(recordedSpaces(M));
  if (Wanted.empty())
    Wanted = {SharedSpace};

  bool Changed = false;
  for (Function &F : M)
    Changed |= makeAllocasGeneric(F);
  SpaceSet Spaces = safeSpaces(M, Wanted);
  if (Spaces.empty())
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  WideTypes Types(Spaces);
  for (Function &F : M)
    if (!F.isDeclaration()) {
      exposeShortPointers(F, Types, FAM);
      Types.forgetConstants();
      FAM.clear(F, F.getName());
    }

  if (keepsChangeLog(M))
    noteNarrowing(M, Spaces);

  for (GlobalVariable &GV : M.globals())
    widenGlobal(GV, Types);
  for (Function &F : make_early_inc_range(M))
    if (!F.isIntrinsic())
      rewriteFunction(F, Types);

  narrowLayout(M, Spaces);
  record(M, Spaces);
  assert(!verifyModule(M, &errs()) && "narrowing left invalid IR");
  return PreservedAnalyses::none();
}

void ShortPtrPass::printPipeline(raw_ostream &OS,
                                 function_ref<StringRef(StringRef)>) const {
  SmallVector<StringRef> Names;
  for (unsigned Space : {SharedSpace, LocalSpace, ConstSpace})
    if (spacesOf(Options).count(Space))
      Names.push_back(spaceName(Space));
  OS << PassName;
  if (!Names.empty())
    OS << '<' << join(Names, ";") << '>';
}

} // namespace nvptx_passes
