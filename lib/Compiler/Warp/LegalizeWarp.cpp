// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Volta dropped the shuffles and votes without `.sync`, and PTX before 6.0 has
// no others. The back end crashes on either where it does not belong.
//
//   sm_70:    shfl.down(%v, 1, 31)             ->  shfl.sync.down(%members, %v, 1, 31)
//   PTX 5.0:  shfl.sync.down(%m, %v, 1, 31)    ->  shfl.down(%v, 1, 31)
//
// An old warp ran in lockstep, so a legacy instruction took in the lanes that
// reached it together. MemberMasks.cpp computes that very set, and `.sync` with
// it gathers the same lanes. The other way, lockstep has gathered them already.

#include "nvptx-passes/LegalizeWarp.h"

#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/FunctionUtils.h"
#include "Compiler/IR/TargetOf.h"
#include "Compiler/Warp/Upgrade.h"
#include "Compiler/Warp/WarpAsm.h"
#include "Compiler/Warp/WarpCall.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

// clang goes on to the back end after an error, and that would crash.
static void reject(CallInst &Call, const Twine &Message) {
  reportError(Call, Message);
  replaceAndErase(Call, Call.getType()->isVoidTy()
                            ? nullptr
                            : PoisonValue::get(Call.getType()));
}

static bool translate(CallInst &Call) {
  Expected<Value *> Translated = translateDialect(Call);
  if (!Translated)
    reject(Call, toString(Translated.takeError()));
  else if (*Translated)
    replaceAndErase(Call, *Translated);
  else
    return false;
  return true;
}

static bool downgrade(CallInst &Call, PTXTarget Target) {
  std::optional<WarpCall> Op = WarpCall::of(Call);
  if (Op && Op->IsSync)
    remark(WarpPassName, "Downgraded", Call,
           {"gave a shuffle or vote in ",
            named("Function", *Call.getFunction()), " its legacy form for ",
            named("Target", Target.str())});
  return dropMemberMaskFromAsm(Call) || dropMemberMask(Call);
}

// "shfl, which needs sm_30 or later"; empty if Target has the instruction.
// Opcode is as in PTX, or an intrinsic's name after "llvm.nvvm.".
static std::string unmetRequirement(StringRef Opcode, PTXTarget Target) {
  auto Needs = [&](StringRef Instruction, ArrayRef<PTXTarget> Minima) {
    SmallVector<std::string, 2> Choices;
    for (PTXTarget Minimum : Minima) {
      if (Target.meets(Minimum))
        return std::string();
      Choices.push_back(Minimum.str());
      if (Minimum.Suffix == 'f')
        Choices.back() += " or a later 'a' or 'f' target of its family";
      else if (Minimum.Suffix != 'a')
        Choices.back() += " or later";
    }
    return (Instruction + ", which needs " + join(Choices, ", or ")).str();
  };
  auto [Name, Modifiers] = Opcode.split('.');
  if (Name == "activemask")
    return Needs("activemask", NeedsActiveMask);
  if (Modifiers.empty())
    return "";
  if (Name == "shfl")
    return Needs("shfl", NeedsShuffle);
  if (Name == "match")
    return Needs("match.sync", NeedsMatch);
  if (Name == "elect")
    return Needs("elect.sync", NeedsElect);
  if (Name == "redux" && Modifiers.contains(".f"))
    return Needs("redux.sync on f32",
                 {NeedsFloatRedux, NeedsFloatReduxInFamily});
  return Name == "redux" ? Needs("redux.sync", NeedsRedux) : "";
}

static bool rejectIfUnavailable(CallInst &Call, PTXTarget Target) {
  SmallVector<StringRef> Opcodes = asmOpcodes(Call);
  if (StringRef Name = calleeName(Call); Name.consume_front("llvm.nvvm."))
    Opcodes.push_back(Name);
  for (StringRef Opcode : Opcodes)
    if (std::string Unmet = unmetRequirement(Opcode, Target); !Unmet.empty()) {
      reject(Call, quotedName(*Call.getFunction()) + " uses " + Unmet +
                       "; the target is " + Target.str());
      return true;
    }
  return false;
}

PreservedAnalyses LegalizeWarpPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!isDeviceModule(M))
    return PreservedAnalyses::all();

  RemarkScope Remarks;
  auto TargetOf = [&](const Function &F) {
    return GeneratesCode && TM ? targetOf(*TM) : targetOf(F, TM);
  };
  bool Changed = false;
  for (Function &F : M)
    Changed |= rewriteEach<CallInst>(F, translate);
  Changed |= upgradeLegacyWarpCode(M, TargetOf);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (!GeneratesCode && !namesTarget(F, TM)) {
      if (any_of(instructions(F), WarpCall::of))
        remarkMissed(WarpPassName, "NoTarget", F,
                     {"the shuffles and votes in ", named("Function", F),
                      " stay as they are: no SM is named; give -mcpu"});
      continue;
    }
    PTXTarget Target = TargetOf(F);
    if (Target.meets(NeedsActiveMask))
      Changed |= rewriteEach<CallInst>(F, restoreActiveMaskInAsm);
    if (!Target.hasSyncWarpForms())
      Changed |= rewriteEach<CallInst>(
          F, [&](CallInst &Call) { return downgrade(Call, Target); });
    if (none_of(instructions(F), isReflectCall))
      Changed |= rewriteEach<CallInst>(
          F, [&](CallInst &Call) { return rejectIfUnavailable(Call, Target); });
  }
  if (!Changed)
    return PreservedAnalyses::all();

  MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager().clear();
  for (Function &F : make_early_inc_range(M))
    if (F.use_empty() && (F.getName().starts_with("llvm.nvvm.shfl.") ||
                          F.getName().starts_with("llvm.nvvm.vote.")))
      F.eraseFromParent();
  return PreservedAnalyses::none();
}

void LegalizeWarpPass::printPipeline(raw_ostream &OS,
                                     function_ref<StringRef(StringRef)>) {
  OS << WarpPassName;
}

} // namespace nvptx_passes
