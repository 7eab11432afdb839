// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The width of pointers is a property of a module. For some kernels to have
// another, they are generated again at that width, and their text is taken from
// there. That works because narrowing changes no signature and no variable.

#include "Compiler/Driver/Generate.h"

#include "Compiler/CodeGen/Snapshot.h"
#include "Compiler/Driver/Slice.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/Pipeline/Passes.h"
#include "nvptx-passes/FoldMap.h"

using namespace llvm;

namespace nvptx_passes {

bool narrowsPointers(const Plan &P, const Module &M) {
  return P.find<ShortPtrOptions>() || ShortPtrPass::ranOn(M);
}

Plan keepingFoldMap(Plan P, const Module &First, Module &Copy) {
  if (!P.folds())
    return P;
  for (Step &S : P.Steps)
    if (auto *Dedup = std::get_if<DedupStep>(&S))
      Dedup->Options.MapFile.clear();
  FoldMap Folded = FoldMap::fromModule(First);
  for (Function *Kernel : kernelsOf(Copy))
    if (!Kernel->hasFnAttribute(marker::KeptAs))
      Kernel->addFnAttr(marker::KeptAs, Folded.resolve(Kernel->getName()));
  return P;
}

namespace {
/// Which of the shared, local and constant spaces are narrowed.
using Width = std::array<bool, 3>;
constexpr Width Wide{};
} // namespace

// The functions that want another width than the steps give.
static std::map<Width, SmallVector<StringRef>> otherWidths(const Plan &P,
                                                           const Module &M) {
  std::map<Width, SmallVector<StringRef>> Groups;
  for (const auto &[Name, Choice] : P.Kernels)
    if (Choice.Wide && narrowsPointers(P, M))
      Groups[Wide].push_back(Name);
    else if (auto Own = Choice.Spaces; Own && P.find<ShortPtrOptions>())
      Groups[{Own->Shared, Own->Local, Own->Const}].push_back(Name);
  return Groups;
}

static Plan atWidth(Plan P, Width Spaces) {
  if (Spaces == Wide)
    P.erase<ShortPtrOptions>();
  for (Step &S : P.Steps)
    if (std::holds_alternative<ShortPtrOptions>(S))
      S = ShortPtrOptions{Spaces[0], Spaces[1], Spaces[2]};
  return P;
}

bool spliceFrom(Code &Into, const Code &Other, ArrayRef<StringRef> Symbols,
                Splicer Splice) {
  std::optional<PTXModule> Base = expectedToOptional(PTXModule::read(Into.PTX)),
                           Donor =
                               expectedToOptional(PTXModule::read(Other.PTX));
  std::optional<std::string> Text =
      Base && Donor ? Splice(*Base, *Donor, Symbols) : std::nullopt;
  if (Text)
    Into.PTX = std::move(*Text);
  return Text.has_value();
}

// Gives the functions Names, and their callees, the text that they have in
// Other.
static bool mix(Code &Into, const Code &Other, ArrayRef<StringRef> Names) {
  // Every function would come along, and a slice has emptied some.
  if (Other.IsPart && StringRef(Other.PTX).contains(".callprototype"))
    return false;
  if (!spliceFrom(Into, Other, Other.symbolsOf(Names), transplant))
    return false;
  for (StringRef Name : Names)
    Into.Changes[Name] = Other.Changes.lookup(Name);
  return true;
}

Expected<Code> generate(const Plan &P, Module &M, TargetMachine &TM,
                        RewriteSet Done) {
  // The steps see the whole module, so that every build has the same callees.
  auto Emit = [&](const Plan &Steps, Module &From,
                  ArrayRef<StringRef> Only = {}) -> Expected<Code> {
    if (Error E = runSteps(Steps, From, TM, Output::PTX, Done))
      return E;
    ChangeLog Changes = readChangeLog(From);
    std::vector<HeldRemark> Remarks = takeHeldRemarks(From);
    bool IsPart =
        !Only.empty() && sliceModule(From, Only, /*WillBeOptimized=*/false);
    Expected<Code> Made = emitPTX(From, TM, P.sharesTwins());
    if (Made) {
      Made->IsPart = IsPart;
      Made->Changes = std::move(Changes);
      Made->Remarks = std::move(Remarks);
    }
    return Made;
  };
  auto Groups = otherWidths(P, M);
  for (auto &[Spaces, Names] : Groups)
    if (all_of(kernelsOf(M), [&Names = Names](Function *Kernel) {
          return binary_search(Names, Kernel->getName());
        }))
      return Emit(atWidth(P, Spaces), M);

  Plan Usual = P;
  // opt narrowed the module, and llc has put its own layout back since.
  if (ShortPtrPass::ranOn(M) && !P.Steps.empty() && !P.find<ShortPtrOptions>())
    Usual.Steps.emplace_back(ShortPtrOptions());
  if (Groups.empty())
    return Emit(Usual, M);
  Snapshot Before(M);
  Expected<Code> Result = Emit(Usual, M);
  auto EmitCopy = [&](Width Spaces, ArrayRef<StringRef> Only) {
    LLVMContext Ctx;
    std::unique_ptr<Module> Copy = Before.read(Ctx);
    return Emit(keepingFoldMap(atWidth(P, Spaces), M, *Copy), *Copy, Only);
  };
  // Wide comes last, as it also applies to the callees that others share.
  for (auto &[Spaces, Names] : reverse(Groups)) {
    if (!Result || hasErrors(M))
      break;
    std::optional<Code> Other = expectedToOptional(EmitCopy(Spaces, Names));
    // Where the texts do not fit together, 64 bits suit every kernel.
    if (!(Other && mix(*Result, *Other, Names)) && Spaces == Wide)
      return EmitCopy(Wide, {});
  }
  return Result;
}

} // namespace nvptx_passes
