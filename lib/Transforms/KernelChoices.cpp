// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A choice is a node !{"name", "rewrites on", "rewrites off"}; the last counts.

#include "Transforms/KernelChoices.h"

#include "Analysis/Reach.h"
#include "IR/DeviceModule.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral RecordName = "nvptx-passes.choices";

void recordRewriteChoice(Module &M, StringRef Name, RewriteSet On,
                         RewriteSet Off) {
  LLVMContext &Ctx = M.getContext();
  M.getOrInsertNamedMetadata(RecordName)
      ->addOperand(
          MDNode::get(Ctx, {MDString::get(Ctx, Name),
                            MDString::get(Ctx, join(namesOf(On), ";")),
                            MDString::get(Ctx, join(namesOf(Off), ";"))}));
}

static StringRef textAt(const MDNode &Choice, unsigned Index) {
  auto *Text = Index < Choice.getNumOperands()
                   ? dyn_cast_or_null<MDString>(Choice.getOperand(Index))
                   : nullptr;
  return Text ? Text->getString() : "";
}

static RewriteSet rewritesIn(const MDNode &Choice, unsigned Index) {
  RewriteSet Set;
  for (StringRef Name : split(textAt(Choice, Index), ';'))
    Set |= rewriteNamed(Name);
  return Set;
}

DenseMap<Function *, RewriteSet> rewritesByFunction(Module &M,
                                                    RewriteSet Default) {
  DenseMap<Function *, RewriteSet> Result;
  for (Function &F : M)
    Result[&F] = Default;
  NamedMDNode *Record = M.getNamedMetadata(RecordName);
  if (!Record)
    return Result;

  MapVector<Function *, RewriteSet> Wishes;
  for (Function *Kernel : kernelsOf(M))
    Wishes[Kernel] = Default;
  for (MDNode *Choice : Record->operands())
    if (Function *F = M.getFunction(textAt(*Choice, 0)))
      Wishes[F] = (Default | rewritesIn(*Choice, 1)) & ~rewritesIn(*Choice, 2);

  MapVector<uint64_t, SmallVector<Function *>> ByWish;
  for (auto [F, Wish] : Wishes)
    ByWish[Wish.to_ullong()].push_back(F);
  DenseSet<Function *> Reached;
  for (auto &[Wish, Roots] : ByWish)
    for (Function *F : functionsReachedFrom(Roots))
      Result[F] =
          Reached.insert(F).second ? Wish : Result[F] & RewriteSet(Wish);
  return Result;
}

} // namespace nvptx_passes
