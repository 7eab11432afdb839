// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From pipeline text to a Plan.

#include "Compiler/Pipeline/Plan.h"

#include "Arch/Registers.h"
#include "Compiler/Pipeline/Parameters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace nvptx_passes {

static void parseWarp(Parameters &, Plan &P, Output) {
  P.Steps.emplace_back(WarpStep());
}

static DedupStep dedupStep(Parameters &Given, DedupMode Default) {
  std::optional<size_t> Mode = Given.mode({"merge", "fold", "report"});
  DedupStep Result{{Mode ? static_cast<DedupMode>(*Mode) : Default,
                    Given.value("map", "FILE")},
                   Given.flag("any-layout")};
  if (!Result.Options.MapFile.empty() && Result.Options.Mode != DedupMode::Fold)
    Given.fail("map=FILE needs fold");
  return Result;
}

static void parseDedup(Parameters &Given, Plan &P, Output) {
  P.Steps.emplace_back(dedupStep(Given, DedupMode::Merge));
}

// Stored tuning files and build flags name these. Turning one on or off does
// nothing, and is not printed back.
static constexpr StringLiteral RemovedRewrites[] = {
    "atomic-spaces", "loops", "parameters", "spaces", "vectors"};

// Returns whether one of them was turned on.
static bool dropRemovedRewrites(Parameters &Given) {
  auto Taken = Given.matching(
      [](StringRef Word) {
        Word.consume_front("no-");
        return is_contained(RemovedRewrites, Word);
      },
      /*Shapes=*/"");
  return any_of(Taken, [](StringRef Word) { return !Word.starts_with("no-"); });
}

// NAME and no-NAME, for the rewrites in Offered.
static KernelChoice namedRewrites(Parameters &Given, RewriteSet Offered) {
  KernelChoice Named;
  for (StringRef Name : namesOf(Offered)) {
    bool IsOn = Given.flag(Name), IsOff = Given.flag("no-" + Name);
    if (IsOn && IsOff)
      Given.fail("'no-" + Name + "' contradicts '" + Name + "'");
    if (IsOn || IsOff)
      (IsOn ? Named.On : Named.Off) |= rewriteNamed(Name);
  }
  return Named;
}

static RewriteSet chosenRewrites(Parameters &Given, RewriteSet Offered,
                                 bool NamesSome = false) {
  KernelChoice Named = namedRewrites(Given, Offered);
  return Given.flag("none") || NamesSome || Named.On.any()
             ? Named.On
             : defaultRewrites() & Offered & ~Named.Off;
}

static RewriteStep repairStep(Parameters &Given, Plan &P, RewriteSet Chosen) {
  if (std::string Path = Given.value("libdevice", "FILE"); !Path.empty())
    P.Libdevice = unescapeValue(Path);
  return {true, Chosen};
}

static void parseRepair(Parameters &Given, Plan &P, Output) {
  P.Steps.emplace_back(
      repairStep(Given, P, chosenRewrites(Given, repairRewrites())));
}

static void parseTune(Parameters &Given, Plan &P, Output) {
  bool NamesSome = dropRemovedRewrites(Given);
  P.Steps.emplace_back(
      RewriteStep{false, chosenRewrites(Given, tuneRewrites(), NamesSome)});
}

static ShortPtrOptions namedSpaces(Parameters &Given) {
  return {Given.flag("shared"), Given.flag("local"), Given.flag("const")};
}

static void parseShortPtr(Parameters &Given, Plan &P, Output) {
  P.Steps.emplace_back(namedSpaces(Given));
}

static void parseUnreachable(Parameters &Given, Plan &P, Output) {
  P.Steps.emplace_back(LowerUnreachableOptions{
      static_cast<UnreachableMode>(
          Given.mode({"auto", "trap", "exit"}).value_or(0)),
      Given.number("sm", 20, 999, "a version such as sm=60").value_or(0),
      Given.number("ptx", 20, 999, "a version such as ptx=74").value_or(0)});
}

static std::optional<unsigned> maxBlock(Parameters &Given) {
  return Given.number("max-block", 1, MaxBlockThreads, "1 to 1024 threads");
}

// A setting turns its rewrite on, unless that is turned off by name.
static void parseSettings(Parameters &Given, KernelChoice &Choice) {
  constexpr StringLiteral Factors = "1, 2, 4, 8, 16 or 32";
  Choice.Unroll =
      Given.number("unroll", 1, MaxUnrollFactor, Factors).value_or(0);
  if (Choice.Unroll && !isUnrollFactor(Choice.Unroll))
    Given.fail("invalid parameter 'unroll=" + Twine(Choice.Unroll) +
               "'; expected " + Factors);
  for (StringRef Parameter :
       Given.matching(LaunchGuard::isParameter,
                      "block=XxYxZ, grid=XxYxZ, argP=N, alignP=N"))
    if (!Choice.Guard.add(Parameter))
      Given.fail("invalid parameter '" + Parameter +
                 "'; expected the like of block=256x1x1, grid=*x1x1, arg2=100, "
                 "arg0+8=-1 or align1=16, each once");
  if (Choice.Unroll)
    Choice.On |= rewriteNamed("unroll") & ~Choice.Off;
  if (!Choice.Guard.empty())
    Choice.On |= rewriteNamed("specialize") & ~Choice.Off;
}

static KernelChoice kernelChoice(Parameters &Given) {
  dropRemovedRewrites(Given);
  KernelChoice Choice = namedRewrites(
      Given, rewritesWhere([](const Rewrite &R) { return R.Run != nullptr; }));
  parseSettings(Given, Choice);
  Choice.Registers = Given
                         .number("registers", MinRegisters, MaxRegisters,
                                 "24 to 255 registers")
                         .value_or(0);
  Choice.MaxBlock = maxBlock(Given).value_or(0);
  ShortPtrOptions Spaces = namedSpaces(Given);
  if (Spaces.Shared || Spaces.Local || Spaces.Const)
    Choice.Spaces = Spaces;
  Choice.Wide = Given.flag("no-short-ptr");
  if (Choice.Wide && Choice.Spaces)
    Given.fail("'no-short-ptr' contradicts the spaces to narrow");
  if (Given.flag("stock")) {
    Choice.Off |= tuneRewrites() & ~Choice.On;
    Choice.Wide = !Choice.Spaces;
  }
  Choice.OwnCallees = Given.flag("own-callees");
  return Choice;
}

Expected<KernelChoice> KernelChoice::parse(StringRef Text) {
  Parameters Given(Text);
  // A file's words have no order, so none can be the last.
  StringSet<> Keys;
  for (StringRef Word : split(Text, ';'))
    if (StringRef Key = Word.split('=').first;
        Key != Word && !Keys.insert(Key).second)
      Given.fail("'" + Key + "' is given twice");
  KernelChoice Choice = kernelChoice(Given);
  if (Error E = Given.finish())
    return E;
  return Choice;
}

static void parseKernel(Parameters &Given, Plan &P, Output For) {
  std::string Name = unescapeValue(Given.value("name", "NAME"));
  KernelChoice Choice = kernelChoice(Given);
  Choice.IsOptional = Given.flag("optional");
  if (Name.empty())
    Given.fail("name=NAME is missing");
  if ((Choice.Wide || Choice.Spaces) && For == Output::IR)
    Given.fail(
        "a pointer width for one kernel needs clang, llc or the library");
  P.Kernels[Name] = Choice;
}

static void takeTuning(StringRef Key, Parameters &Given, Plan &P, Output For) {
  TuningOptions Options{unescapeValue(Given.value(Key, "FILE")),
                        Given.value("stamp", "TEXT")};
  if (Options.File.empty())
    return;
  if (For == Output::IR)
    Given.fail("a tuning file needs clang, llc or the library");
  P.Tuning = Options;
}

static void parseTuning(Parameters &Given, Plan &P, Output For) {
  takeTuning("file", Given, P, For);
  if (P.Tuning.File.empty())
    Given.fail("file=FILE is missing");
}

static void parseReport(Parameters &Given, Plan &P, Output For) {
  P.ReportFolder = unescapeValue(Given.value("folder", "FOLDER"));
  if (P.ReportFolder.empty())
    Given.fail("folder=FOLDER is missing");
  if (For == Output::IR)
    Given.fail("a report needs clang, llc or the library");
}

static void parseBisect(Parameters &Given, Plan &P, Output For) {
  P.BisectLimit = Given.number("limit", 0, UINT_MAX, "a number of steps");
  if (!P.BisectLimit)
    Given.fail("limit=N is missing");
  if (For == Output::IR)
    Given.fail("bisecting needs clang, llc or the library");
}

static void parseLaunch(Parameters &Given, Plan &P, Output) {
  LaunchOptions &Options = P.Launch;
  Options.MaxBlock = maxBlock(Given).value_or(Options.MaxBlock);
  if (std::string Ptxas = Given.value("ptxas", "FILE"); !Ptxas.empty())
    Options.Ptxas = unescapeValue(Ptxas);
  for (const std::string &Flag : Given.values("ptxas-flag", "FLAG"))
    Options.PtxasFlags.push_back(unescapeValue(Flag));
}

static void parseDefault(Parameters &Given, Plan &P, Output For) {
  // Thin entries are slower code, so nobody gets them without asking.
  DedupStep Dedup = dedupStep(Given, For == Output::PTX ? DedupMode::Merge
                                                        : DedupMode::Report);
  parseLaunch(Given, P, For);
  takeTuning("tuning", Given, P, For);
  dropRemovedRewrites(Given);
  KernelChoice Named = namedRewrites(Given, RewriteSet().set());
  RewriteSet Chosen = (defaultRewrites() | Named.On) & ~Named.Off;
  auto Add = [&](StringRef Name, Step S) {
    if (!Given.flag("no-" + Name))
      P.Steps.push_back(std::move(S));
  };
  Add("legalize-warp", WarpStep());
  Add("dedup-kernels", Dedup);
  Add("repair", repairStep(Given, P, Chosen & repairRewrites()));
  Add("tune", RewriteStep{false, Chosen & tuneRewrites()});
  Add("short-ptr", ShortPtrOptions());
  Add("lower-unreachable", LowerUnreachableOptions());
}

namespace {
struct PassRow {
  StringLiteral Name;
  void (*Parse)(Parameters &, Plan &, Output);
  StringLiteral Summary;
};
} // namespace

static constexpr PassRow AllPasses[] = {
#define PASS(Name, Parse, Summary) {Name, Parse, Summary},
#include "Compiler/Pipeline/Passes.def"
};

static const PassRow *rowOf(StringRef Text) {
  const PassRow *Row = find_if(AllPasses, [&](const PassRow &Row) {
    return Row.Name == Text.split('<').first &&
           (Row.Name == Text || Text.ends_with(">"));
  });
  return Row == std::end(AllPasses) ? nullptr : Row;
}

bool namesOurPass(StringRef Text) { return Text.starts_with("ptx-"); }

static std::string nearestPass(StringRef Text) {
  std::vector<std::string> Names;
  for (const PassRow &Row : AllPasses)
    Names.emplace_back(Row.Name);
  return didYouMean(Text.split('<').first, Names);
}

// At the commas that are outside all brackets.
static SmallVector<StringRef> elementsOf(StringRef Text) {
  SmallVector<StringRef> Elements;
  size_t Start = 0;
  int Depth = 0;
  for (auto [At, C] : enumerate(Text)) {
    Depth += (C == '(' || C == '<') - (C == ')' || C == '>');
    if (C == ',' && Depth == 0)
      Elements.push_back(Text.slice(std::exchange(Start, At + 1), At));
  }
  Elements.push_back(Text.substr(Start));
  return Elements;
}

static Error parseElement(StringRef Text, Plan &P, Output For) {
  if (Text.count('<') > Text.count('>') && namesOurPass(Text))
    return createStringError("a '>' is missing in '" + Text + "'");
  if (Text.starts_with("no-") && rewriteNamed(Text.drop_front(3)).any())
    return createStringError(
        "'" + Text + "' is no pass; did you mean 'ptx-default<" + Text + ">'?");
  if (const PassRow *Row = rowOf(Text)) {
    Parameters Given(Text.split('<').second.rsplit('>').first);
    Row->Parse(Given, P, For);
    if (Error E = Given.finish())
      return createStringError(Row->Name + ": " + toString(std::move(E)));
    return Error::success();
  }
  if (Text.empty() || namesOurPass(Text))
    return createStringError("unknown module pass '" + Text + "'" +
                             nearestPass(Text));

  // Ours are lifted out of module(...) and function(...), which changes nothing
  // but the order in which functions are visited.
  auto [Adaptor, Inner] = Text.split('(');
  bool IsModule = Adaptor == "module";
  SmallVector<StringRef> Elements;
  if ((IsModule || Adaptor.split('<').first == "function") &&
      Inner.consume_back(")"))
    Elements = elementsOf(Inner);
  auto IsOurs = [&](StringRef Element) {
    return IsModule || Element.starts_with("ptx-lower-unreachable");
  };
  if (none_of(Elements, IsOurs)) {
    P.Steps.emplace_back(LLVMStep{Text.str()});
    return Error::success();
  }
  for (StringRef Element : Elements)
    if (!IsOurs(Element))
      P.Steps.emplace_back(LLVMStep{(Adaptor + "(" + Element + ")").str()});
    else if (Error E = parseElement(Element, P, For))
      return E;
  return Error::success();
}

Expected<Plan> Plan::parse(StringRef Text, Output For) {
  Plan P;
  if (!Text.empty())
    for (StringRef Element : elementsOf(Text))
      if (Error E = parseElement(Element, P, For))
        return E;
  return P;
}

} // namespace nvptx_passes
