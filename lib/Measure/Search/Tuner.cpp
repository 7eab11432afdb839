// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A trial is built, run and checked, and the search is saved after each stage.

#include "Measure/Search/Tuner.h"

#include "Measure/Record/Channel.h"
#include "Measure/Report/KernelName.h"
#include "Measure/Search/AgainstNvcc.h"
#include "Support/Files.h"
#include "Support/TrialRun.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace nvptx_passes {
namespace {

/// Nothing means that the search goes on.
using Progress = Expected<std::optional<StopReason>>;

class Tuner {
public:
  Tuner(Workspace &Work, const TunerOptions &Options)
      : Work(Work), Trials(Work.Trials), Options(Options),
        Given(Options.Given) {}

  Progress advance();

private:
  double elapsed() const { return double(steadyNow() - StartedAt) / Second; }
  double timeLeft() const {
    return Options.Budget > 0 ? Options.Budget - elapsed() : INFINITY;
  }
  double timeOfATrial() const;
  std::vector<WorkloadKernel> workload() const;
  void announce(const char *Doing, size_t Index) const;

  Progress plan();
  Progress build(size_t Index);
  Progress compile(size_t Index);
  Progress time(size_t Index);
  Progress runOnce(size_t Index);
  Progress takeTurn(size_t Index);
  double buildsForTurns() const;
  Expected<RunRecord> run(size_t Index, StringRef Name,
                          const std::string &Command) const;
  std::string failureOf(size_t Index, StringRef Name,
                        const RunRecord &Run) const;
  Progress fail(size_t Index, Ending End, const std::string &Failure,
                ArrayRef<std::string> Suspects = {});
  Error readFacts(size_t Index);

  Workspace &Work;
  std::vector<Trial> &Trials;
  const TunerOptions &Options;
  const Commands &Given;
  int64_t StartedAt = steadyNow();
  /// Decided at the first plan after the recording.
  std::optional<bool> MeansToFinish;
  bool MadeProgress = false;
  /// The latest trial whose build was killed.
  std::optional<size_t> LastKilled;
  /// The trial whose products this process has put in place.
  std::optional<size_t> InPlace;
};

} // namespace

static bool isDefault(const Trial &T) {
  return T.Choices.empty() && T.For != Purpose::Nvcc;
}

static std::vector<std::string> inShell(const std::string &Command) {
  return {"/bin/sh", "-c", Command};
}

// With a margin, since a candidate may take longer to compile.
double Tuner::timeOfATrial() const {
  double Longest = 0;
  for (const Trial &T : Trials)
    if (T.Reached == Stage::Done)
      Longest = std::max(Longest, T.Seconds);
  return 1.15 * Longest;
}

// Runs the shell command that is called Name: "build", "run" or "check".
Expected<RunRecord> Tuner::run(size_t Index, StringRef Name,
                               const std::string &Command) const {
  const Trial &T = Trials[Index];
  RecordOptions How = Options.Record;
  double Patience = How.Timeout > 0 ? How.Timeout
                    : isDefault(T)  ? INFINITY
                                    : 10 + 3 * timeOfATrial();
  // A candidate that hangs must leave the time to confirm the others.
  double Reserve = MeansToFinish.value_or(false) && T.For < Purpose::Confirm
                       ? 2 * timeOfATrial()
                       : 0;
  double Limit = std::min(Patience, timeLeft() - Reserve);
  How.Timeout = std::isinf(Limit) ? 0 : std::max(Limit, 1e-3);
  How.Arguments = T.For == Purpose::Record;
  // Every command sees the trial's folder, since a workload or a check may
  // compile too, as a JIT does. A compiler cache would not see that the
  // candidates have changed.
  std::string Folder = Work.folderOf(Index).Path;
  How.Environment = {TrialFolder::Variable + ("=" + Folder), "CCACHE_DISABLE=1",
                     "SCCACHE_NO_CACHE=1"};
  How.Output = How.Errors = Work.logFile(Index, Name);
  if (Name == "run")
    How.Output = Folder + "/run.out";
  else
    How.Recorder.clear();
  return recordRun(inShell(Command), How);
}

// Ends with the last lines of the command's log.
std::string Tuner::failureOf(size_t Index, StringRef Name,
                             const RunRecord &Run) const {
  constexpr size_t MostColumns = 300;
  std::string Text =
      Name == "run" ? "the workload failed: " + Run.outcome()
      : Run.End == Ending::Exited
          ? formatv("the {0} ended with {1}", Name, Run.outcome()).str()
          : formatv("the {0} timed out", Name).str();
  for (StringRef Line : lastLinesOf(Work.logFile(Index, Name)))
    Text += ("\n  | " + Line.take_front(MostColumns)).str();
  return Text;
}

// All that may have a choice, whatever the options were when it was made.
std::vector<WorkloadKernel> Tuner::workload() const {
  return Trials[0].isFinished() ? workloadOf(Trials[0], /*MostHot=*/0)
                                : std::vector<WorkloadKernel>();
}

void Tuner::announce(const char *Doing, size_t Index) const {
  static constexpr const char *What[] = {
      "the default",
      "candidates",
      "specialised kernels with other values",
      "the winners",
      "nvcc's code",
      "the default again",
      "the default, to leave it as it was"};
  const Trial &T = Trials[Index];
  std::string Count = formatv(", for {0} kernel{1}", T.Choices.size(),
                              T.Choices.size() == 1 ? "" : "s");
  Options.Say(formatv("[{0}/{1}] {2} {3}{4}", Index + 1,
                      std::max<size_t>(Work.Search.Builds, Trials.size()),
                      Doing, What[unsigned(T.For)],
                      T.Choices.empty() ? "" : Count));
}

// Where no products are kept, each change of turns takes a build.
double Tuner::buildsForTurns() const {
  if (!Given.Products.empty() || Trials.empty())
    return 0;
  unsigned Rivals = 1 + !sourcesOf(Trials[0]).empty();
  return Rivals * (Options.Rounds & ~1U);
}

Progress Tuner::plan() {
  bool InBatches = Given.Build.empty() || Given.Run.empty();
  // Winners are always put to the test, if need be until the time is up.
  double Affordable =
      double(Trials.size()) +
      std::max(2.0, timeLeft() / std::max(timeOfATrial(), 1e-3));
  // A budget that has no room for a whole search only ends each part of it.
  if (!MeansToFinish && !Trials.empty())
    MeansToFinish = !InBatches && Affordable >= FewestBuilds;
  SearchOptions Search = Work.Search;
  if (MeansToFinish.value_or(false))
    Search.Builds = unsigned(std::min<double>(
        Search.Builds,
        std::max({Affordable - buildsForTurns(), double(Trials.size() + 2),
                  std::min<double>(Affordable, FewestBuilds)})));
  std::vector<Trial> Next = nextTrials(Trials, Search, InBatches);
  if (Next.empty())
    return StopReason::Finished;
  if (Given.Build.empty())
    return StopReason::NeedsBuild;
  append_range(Trials, Next);
  return std::nullopt;
}

Progress Tuner::fail(size_t Index, Ending End, const std::string &Failure,
                     ArrayRef<std::string> Suspects) {
  Trial &T = Trials[Index];
  if (End == Ending::Interrupted)
    return StopReason::Interrupted;
  if (End == Ending::TimedOut && timeLeft() <= 0)
    return MadeProgress
               ? Progress(StopReason::OutOfTime)
               : createStringError(
                     "the budget is too small for one build with its runs");
  if (Index == 0 || isDefault(T))
    return createStringError("with no candidate, " + Failure);
  T.Reached = Stage::Rejected;
  T.Failure = Failure;
  copy_if(Suspects, std::back_inserter(T.Culprits),
          [&](const std::string &Name) { return T.Choices.count(Name); });
  // Failing that, the hotter half is trusted once, and tries again.
  if (T.Culprits.empty() && Trials[Index - 1].Reached != Stage::Rejected) {
    std::vector<WorkloadKernel> Kernels = workload();
    for (const WorkloadKernel &Kernel : reverse(Kernels))
      if (T.Choices.count(Kernel.Name) &&
          T.Culprits.size() < T.Choices.size() / 2)
        T.Culprits.push_back(Kernel.Name);
  }
  MadeProgress = true;
  Options.Say("rejected: " + T.Failure);
  return std::nullopt;
}

// Times mean nothing unless the build has really compiled the candidates.
Error Tuner::readFacts(size_t Index) {
  Trial &T = Trials[Index];
  if (Error E = Work.folderOf(Index).readFacts().moveInto(T.Facts))
    return E;
  if (Index == 0 && T.Facts.empty())
    return createStringError(
        "the build compiled no kernel with the plugin; it must load "
        "NVPTXPasses.so into clang 22 or use nvcc-clang, and compile every "
        "time, as `make -B` "
        "does");
  if (T.For == Purpose::Nvcc)
    return Error::success();
  for (const WorkloadKernel &Kernel : workload()) {
    bool Matters = any_of(Trials, [&](const Trial &Any) {
      return Any.Choices.count(Kernel.Name);
    });
    if (Matters && codeIn(T, Kernel).empty())
      return createStringError(
          "the build did not compile '" + shortened(Kernel.Name, 200) +
          "' as it was when the search began. It must compile every time, as "
          "`make -B` does; if the source has changed, remove '" +
          Work.path() + "'");
  }
  return Error::success();
}

Progress Tuner::compile(size_t Index) {
  InPlace.reset();
  Expected<RunRecord> Run = run(Index, "build", Given.Build);
  if (!Run)
    return Run.takeError();
  if (Run->Status == 0) {
    InPlace = Index;
    return std::nullopt;
  }
  std::string Failure = failureOf(Index, "build", *Run);
  // The machine may be to blame, and not the candidates.
  bool WasKilled = Run->End == Ending::Exited &&
                   wasKilledOrStarved(int(Run->Status), Failure);
  if (!WasKilled || std::exchange(LastKilled, Index) == Index)
    return fail(Index, Run->End, Failure);
  Options.Say("trying again, since " + Failure);
  return compile(Index);
}

Progress Tuner::build(size_t Index) {
  Trial &T = Trials[Index];
  announce("building", Index);
  T.Reached = Stage::Planned;
  if (Error E = Work.save())
    return E;
  TuningFile Candidates;
  for (const WorkloadKernel &Kernel : workload())
    addEntries(Candidates, Kernel, T.choiceOf(Kernel.Name));
  if (T.For == Purpose::Nvcc)
    for (const std::string &Source : sourcesOf(Trials[0]))
      Candidates.NvccFiles.push_back({Source, ""});
  if (Error E = Work.prepare(Index, Candidates))
    return E;
  double Before = elapsed();
  if (Progress Made = compile(Index); !Made || InPlace != Index)
    return Made;
  T.Seconds = elapsed() - Before;
  if (Given.Run.empty())
    if (Error E = readFacts(Index))
      return E;
  if (Given.Run.empty() || T.isFinalist())
    if (Error E = Work.keepProducts(Index))
      return E;
  MadeProgress |= Given.Run.empty();
  T.Reached = T.For == Purpose::Restore ? Stage::Done : Stage::Built;
  return std::nullopt;
}

// Usual shows what goes wrong with the default too.
static std::vector<std::string> kernelsThatFailed(const RunRecord &Run,
                                                  const RunRecord &Usual) {
  std::vector<std::string> Names;
  for (const KernelRecord &Kernel : Run.Kernels) {
    auto Same = find_if(Usual.Kernels, [&](const KernelRecord &Other) {
      return Other.Name == Kernel.Name;
    });
    bool IsNew = Same == Usual.Kernels.end();
    // A run that is cut short may get further than the usual one.
    uint64_t MayRefuse = IsNew ? 0
                         : Same->Refused && Run.End == Ending::CutShort
                             ? UINT64_MAX
                             : Same->Refused;
    if (Kernel.Refused > MayRefuse ||
        (Kernel.Unfinished && !Usual.anyUnfinished()))
      Names.push_back(Kernel.Name);
  }
  return Names;
}

// Adds a run to the trial's times, unless it fails.
Progress Tuner::runOnce(size_t Index) {
  Expected<RunRecord> Run = run(Index, "run", Given.Run);
  if (!Run)
    return Run.takeError();
  std::vector<std::string> Failed;
  if (Index && !Trials[0].Times.Runs.empty())
    Failed = kernelsThatFailed(*Run, Trials[0].Times.Runs[0]);
  if (Run->Status || Run->Fault || !Failed.empty())
    return fail(Index, Run->End, failureOf(Index, "run", *Run), Failed);
  Trials[Index].Times.Runs.push_back(std::move(*Run));
  return std::nullopt;
}

Progress Tuner::takeTurn(size_t Index) {
  if (InPlace != Index && (Given.Build.empty() || !Given.Products.empty())) {
    if (Error E = Work.restoreProducts(Index))
      return E;
    InPlace = Index;
  } else if (InPlace != Index) {
    announce("building", Index);
    if (Progress Made = compile(Index); !Made || InPlace != Index)
      return Made;
  }
  announce("timing", Index);
  if (Progress Made = runOnce(Index); !Made || *Made)
    return Made;
  MadeProgress = true;
  if (Error E = Work.saveTimes(Index))
    return E;
  return std::nullopt;
}

Progress Tuner::time(size_t Index) {
  Trial &T = Trials[Index];
  announce("timing", Index);
  if (Given.Build.empty())
    if (Error E = Work.restoreProducts(Index))
      return E;
  InPlace = Index;
  double Before = elapsed();
  T.Times = {"trial", inShell(Given.Run), {}};
  // A finalist has its other rounds in turns with the others.
  for (unsigned Round = 0; Round != (T.isFinalist() ? 1 : Options.Rounds);
       ++Round)
    if (Progress Made = runOnce(Index); !Made || *Made || T.isFinished())
      return Made;
  if (!Given.Check.empty()) {
    Expected<RunRecord> Check = run(Index, "check", Given.Check);
    if (!Check)
      return Check.takeError();
    if (Check->Status)
      return fail(Index, Check->End, failureOf(Index, "check", *Check));
  }
  if (Index == 0 && T.Times.Runs[0].Kernels.empty())
    return createStringError("the workload launched no kernel");
  if (Error E = readFacts(Index))
    return E;
  if (Error E = Work.saveTimes(Index))
    return E;
  T.Seconds += elapsed() - Before;
  T.Reached = Stage::Done;
  MadeProgress = true;
  return std::nullopt;
}

Progress Tuner::advance() {
  if (Interrupt)
    return StopReason::Interrupted;
  auto First = [&](auto Matches) {
    return size_t(find_if(Trials, Matches) - Trials.begin());
  };
  size_t Open = First([](const Trial &T) { return !T.isFinished(); }),
         Unbuilt =
             First([](const Trial &T) { return T.Reached == Stage::Planned; });
  if (Open == Trials.size()) {
    std::optional<size_t> Turn = nextTurn(Trials, Options.Rounds);
    // Turns that have not begun are left out if the budget would cut them off.
    bool IsTooLate = Turn && MeansToFinish.value_or(false) &&
                     Trials.back().Times.Runs.size() == 1 &&
                     timeLeft() < (buildsForTurns() + 1) * timeOfATrial();
    return Turn && !Given.Run.empty() && !IsTooLate ? takeTurn(*Turn) : plan();
  }
  if (Given.Run.empty())
    return Unbuilt == Trials.size() ? Progress(StopReason::NeedsRun)
                                    : build(Unbuilt);
  if (Given.Build.empty())
    return Open == Unbuilt ? Progress(StopReason::NeedsBuild) : time(Open);
  // Whatever an earlier process has built may be gone.
  Progress Built = build(Open);
  return !Built || *Built || Trials[Open].isFinished() ? std::move(Built)
                                                       : time(Open);
}

Expected<StopReason> tune(Workspace &Work, const TunerOptions &Options) {
  for (Tuner T(Work, Options);;) {
    Progress Made = T.advance();
    if (!Made)
      return Made.takeError();
    if (Error E = Work.save())
      return E;
    if (*Made)
      return **Made;
  }
}

} // namespace nvptx_passes
