// The one table of pass names and their parameters.

#include "Pipeline/PassTable.h"

#include "Target/PrivateAccess.h"
#include "nvptx-passes/DedupKernels.h"
#include "nvptx-passes/LegalizeWarp.h"
#include "nvptx-passes/LowerUnreachable.h"
#include "nvptx-passes/ShortPtr.h"
#include "nvptx-passes/Tune.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

struct Pipeline {
  ModulePassManager &Passes;
  const TargetMachine *TM;
  CodeGenRequest *Request;
};

using Parameters = ArrayRef<StringRef>;

struct PassEntry {
  StringLiteral Name;
  Error (*Add)(Pipeline &, Parameters);
};

} // namespace

static Error unknown(StringRef Parameter, StringRef Expected) {
  return createStringError("invalid parameter '" + Parameter + "'; expected " +
                           Expected);
}

template <class Mode>
static Error setMode(std::optional<Mode> &Chosen, Mode New,
                     StringRef Parameter) {
  if (Chosen && *Chosen != New)
    return createStringError("'" + Parameter +
                             "' contradicts the mode before it");
  Chosen = New;
  return Error::success();
}

static Expected<LowerUnreachableOptions> parseUnreachable(Parameters All) {
  LowerUnreachableOptions Options;
  std::optional<UnreachableMode> Mode;
  for (StringRef Parameter : All) {
    auto [Key, Value] = Parameter.split('=');
    if (Key == "sm" || Key == "ptx") {
      unsigned &Version = Key == "sm" ? Options.SM : Options.PTX;
      if (Value.getAsInteger(10, Version) || Version < 20 || Version > 999)
        return unknown(Parameter, Key == "sm" ? "a version such as sm=60"
                                              : "a version such as ptx=74");
    } else if (!is_contained({"auto", "trap", "exit"}, Parameter)) {
      return unknown(Parameter, "auto, trap, exit, sm=N or ptx=N");
    } else if (Error E = setMode(Mode,
                                 Key == "auto"   ? UnreachableMode::Auto
                                 : Key == "trap" ? UnreachableMode::Trap
                                                 : UnreachableMode::Exit,
                                 Key)) {
      return E;
    }
  }
  Options.Mode = Mode.value_or(UnreachableMode::Auto);
  return Options;
}

static Error addUnreachable(Pipeline &P, Parameters All) {
  Expected<LowerUnreachableOptions> Options = parseUnreachable(All);
  if (!Options)
    return Options.takeError();
  if (P.Request)
    P.Request->Unreachable = *Options;
  P.Passes.addPass(
      createModuleToFunctionPassAdaptor(LowerUnreachablePass(*Options, P.TM)));
  return Error::success();
}

static Error addShortPtr(Pipeline &P, Parameters All) {
  for (StringRef Parameter : All)
    if (!is_contained({"shared", "local", "const"}, Parameter))
      return unknown(Parameter, "shared, local or const");
  if (P.Request)
    P.Request->NarrowPointers = true;
  P.Passes.addPass(
      ShortPtrPass({is_contained(All, "shared"), is_contained(All, "local"),
                    is_contained(All, "const")}));
  return Error::success();
}

static Error addDedupWithDefault(Pipeline &P, Parameters All,
                                 DedupMode Default) {
  DedupKernelsOptions Options;
  std::optional<DedupMode> Mode;
  for (StringRef Parameter : All) {
    if (Parameter.size() > 4 && Parameter.consume_front("map=")) {
      Options.MapFile = Parameter;
    } else if (is_contained({"merge", "fold", "report"}, Parameter)) {
      if (Error E = setMode(Mode,
                            Parameter == "merge"  ? DedupMode::Merge
                            : Parameter == "fold" ? DedupMode::Fold
                                                  : DedupMode::Report,
                            Parameter))
        return E;
    } else if (Parameter != "any-layout") {
      return unknown(Parameter, "merge, fold, report, map=FILE or any-layout");
    }
  }
  if (!Options.MapFile.empty() && Mode != DedupMode::Fold)
    return createStringError("map=FILE needs fold");

  if (P.Request && Mode != DedupMode::Report) {
    P.Request->ShareTwins = true;
    P.Request->ShareInAnyLayout |= is_contained(All, "any-layout");
    if (Mode != DedupMode::Fold)
      return Error::success();
  }
  Options.Mode = Mode.value_or(Default);
  P.Passes.addPass(DedupKernelsPass(Options));
  return Error::success();
}

static Error addDedup(Pipeline &P, Parameters All) {
  return addDedupWithDefault(P, All, DedupMode::Merge);
}

static Error addWarp(Pipeline &P, Parameters All) {
  if (!All.empty())
    return unknown(All[0], "none");
  if (P.Request)
    P.Request->LegalizeWarp = true;
  P.Passes.addPass(
      LegalizeWarpPass(P.TM, /*GeneratesCode=*/P.Request != nullptr));
  return Error::success();
}

static Error addTune(Pipeline &P, Parameters All) {
  for (StringRef Parameter : All)
    if (!is_contained({"arrays", "loops", "counters", "matrices", "atomics"},
                      Parameter))
      return unknown(Parameter, "arrays, loops, counters, matrices or atomics");
  auto Wants = [&](StringRef Name) {
    return All.empty() || is_contained(All, Name);
  };
  P.Passes.addPass(TunePass({Wants("arrays"), Wants("loops"), Wants("counters"),
                             Wants("matrices"), Wants("atomics")}));
  return Error::success();
}

static Error addDefault(Pipeline &P, Parameters All) {
  cantFail(addWarp(P, {}));
  // Thin entries are slower code, so nobody gets them without asking.
  if (Error E = addDedupWithDefault(P, All, DedupMode::Report))
    return E;
  cantFail(addTune(P, {}));
  cantFail(addShortPtr(P, {}));
  return addUnreachable(P, {});
}

static constexpr StringLiteral UnreachableName = "ptx-lower-unreachable";
static constexpr PassEntry Table[] = {
    {"ptx-default", addDefault},     {"ptx-legalize-warp", addWarp},
    {"ptx-dedup-kernels", addDedup}, {"ptx-tune", addTune},
    {"ptx-short-ptr", addShortPtr},  {UnreachableName, addUnreachable},
};

// The parameters in Text, if that is Name or Name<...>.
static std::optional<SmallVector<StringRef>> parametersOf(StringRef Text,
                                                          StringRef Name) {
  if (!PassBuilder::checkParametrizedPassName(Text, Name))
    return std::nullopt;
  SmallVector<StringRef> All;
  Text.drop_front(Name.size())
      .substr(1)
      .rsplit('>')
      .first.split(All, ';', -1, /*KeepEmpty=*/false);
  return All;
}

void registerPassTable(PassBuilder &PB, CodeGenRequest *Request,
                       std::function<void(Error)> OnBadParameter) {
  using Nested = ArrayRef<PassBuilder::PipelineElement>;
  const TargetMachine *TM = targetMachineOf(PB);
  auto Accept = [OnBadParameter = std::move(OnBadParameter)](StringRef Name,
                                                             Error E) {
    if (!E)
      return true;
    std::string Message = toString(std::move(E));
    if (OnBadParameter)
      OnBadParameter(createStringError(Name + ": " + Message));
    return false;
  };

  PB.registerPipelineParsingCallback(
      [=](StringRef Text, ModulePassManager &Passes, Nested Inner) {
        Pipeline P{Passes, TM, Request};
        for (const PassEntry &Entry : Table)
          if (auto All = parametersOf(Text, Entry.Name); All && Inner.empty())
            return Accept(Entry.Name, Entry.Add(P, *All));
        return false;
      });
  PB.registerPipelineParsingCallback(
      [=](StringRef Text, FunctionPassManager &Passes, Nested Inner) {
        auto All = parametersOf(Text, UnreachableName);
        if (!All || !Inner.empty())
          return false;
        Expected<LowerUnreachableOptions> Options = parseUnreachable(*All);
        if (Options)
          Passes.addPass(LowerUnreachablePass(*Options, TM));
        return Accept(UnreachableName, Options.takeError());
      });

  // For -print-after=NAME and the like.
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks()) {
    Callbacks->addClassToPassName(LegalizeWarpPass::name(),
                                  "ptx-legalize-warp");
    Callbacks->addClassToPassName(DedupKernelsPass::name(),
                                  "ptx-dedup-kernels");
    Callbacks->addClassToPassName(TunePass::name(), "ptx-tune");
    Callbacks->addClassToPassName(ShortPtrPass::name(), "ptx-short-ptr");
    Callbacks->addClassToPassName(LowerUnreachablePass::name(),
                                  UnreachableName);
  }
}

void registerPasses(PassBuilder &PB,
                    std::function<void(Error)> OnBadParameter) {
  registerPassTable(PB, nullptr, std::move(OnBadParameter));
}

} // namespace nvptx_passes
