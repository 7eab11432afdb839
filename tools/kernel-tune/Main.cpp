// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// kernel-tune: measures a workload, and gives each kernel its fastest code.

#include "Measure/Report/KernelName.h"
#include "Measure/Search/Outcome.h"
#include "Measure/Search/Tuner.h"
#include "Support/Files.h"
#include "Support/Names.h"
#include "common/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace nvptx_passes;

static constexpr Tool This{"kernel-tune"};
static constexpr const char *Overview =
    R"(measure a workload, and give each kernel its fastest code

  The build must load the plugin or use nvcc-clang, and compile every time.
  Afterwards, build with -mllvm '-ptx-passes=ptx-default<tuning=tuning.json>',
  or with nvcc-clang --tuning=tuning.json.

  Examples:
    kernel-tune --build 'make -B' --run './app input' -o tuning.json
    kernel-tune --build 'make -B' --keep app    # where the compiler is, and
    kernel-tune --run './app input'             # where the GPU is, in turns
)";
/// The search needs a step on the other machine, or more time.
static constexpr int ExitUnfinished = 3;

static cl::OptionCategory Options("Options");
static cl::opt<std::string> Build("build", cl::value_desc("COMMAND"),
                                  cl::desc("Compiles all device code again"),
                                  cl::cat(Options));
static cl::opt<std::string> Run("run", cl::value_desc("COMMAND"),
                                cl::desc("Runs the workload"),
                                cl::cat(Options));
static cl::opt<std::string>
    Check("check", cl::value_desc("COMMAND"),
          cl::desc("Must succeed after a run, or the candidate is rejected"),
          cl::cat(Options));
static cl::opt<std::string>
    Output("o", cl::init("tuning.json"), cl::value_desc("FILE"),
           cl::desc("The file to write or update (default tuning.json)"),
           cl::cat(Options));
static cl::opt<std::string>
    Budget("budget", cl::value_desc("TIME"),
           cl::desc("End within this time, such as 90s, 10m or 2h"),
           cl::cat(Options));
static cl::opt<unsigned> Builds("builds", cl::init(SearchOptions().Builds),
                                cl::desc("The most builds (default 12)"),
                                cl::cat(Options));
static cl::opt<unsigned>
    Kernels("kernels", cl::init(SearchOptions().HotKernels),
            cl::desc("The most kernels to tune (default 50)"),
            cl::cat(Options));
static cl::opt<unsigned> Rounds("rounds", cl::init(3),
                                cl::desc("Runs of each build (default 3)"),
                                cl::cat(Options));
static cl::opt<bool>
    NoSpecialize("no-specialize",
                 cl::desc("Try no copies for the recorded sizes"),
                 cl::cat(Options));
static cl::opt<bool> AssumeBlock(
    "assume-block",
    cl::desc("Also try code that refuses larger blocks than those recorded"),
    cl::cat(Options));
static cl::opt<std::string> WorkFolder(
    "work", cl::value_desc("FOLDER"),
    cl::desc("Keep the search here (default: FILE.search, until it is over)"),
    cl::cat(Options));
static cl::list<std::string>
    Keep("keep", cl::value_desc("FILE"),
         cl::desc("A file that the build makes and the run needs"),
         cl::cat(Options));
static cl::opt<std::string>
    Timeout("timeout", cl::value_desc("TIME"),
            cl::desc("Give up on a command after this long"), cl::cat(Options));
static cl::opt<std::string>
    GPULimit("gpu-limit", cl::value_desc("TIME"),
             cl::desc("Cut a run short once it has had the GPU for this long"),
             cl::cat(Options));
static cl::opt<std::string>
    Exclusive("exclusive", cl::value_desc("FILE"),
              cl::desc("Take turns on the GPU with all who name this lock"),
              cl::cat(Options));
static cl::opt<std::string> Cupti("cupti", cl::value_desc("FILE"),
                                  cl::desc("The libcupti.so to use"),
                                  cl::cat(Options));

static void say(const Twine &Line) {
  errs() << This.Name << ": " << Line << '\n';
}

static bool readTime(StringRef Text, double &Seconds) {
  if (Text.empty())
    return true;
  double Unit = StringSwitch<double>(Text.take_back())
                    .Case("s", 1)
                    .Case("m", 60)
                    .Case("h", 3600)
                    .Default(0);
  if (!to_float(Text.drop_back(Unit != 0), Seconds))
    return false;
  Seconds *= std::max(Unit, 1.0);
  return Seconds > 0 && Seconds <= 1e9;
}

static const char *readOptions(TunerOptions &How) {
  How.Given = {Build, Run, Check, Keep};
  How.Record.Cupti = Cupti;
  How.Record.Lock = Exclusive;
  How.Rounds = Rounds;
  How.Say = say;
  if (Build.empty() && Run.empty())
    return "give --build and --run";
  if (Run.empty() && Keep.empty())
    return "--build needs --run; or, to time on another machine, --keep in its "
           "place";
  if (Run.empty() && !Check.empty())
    return "--check goes with --run";
  if (Build.empty() &&
      (!Keep.empty() || Builds.getNumOccurrences() ||
       Kernels.getNumOccurrences() || NoSpecialize || AssumeBlock))
    return "--keep, --builds, --kernels, --no-specialize and --assume-block go "
           "with "
           "--build";
  if (Builds < FewestBuilds || !Rounds || !Kernels)
    return "--builds must be at least 5, and --rounds and --kernels at least 1";
  if (Output.empty() || (Output == "-" && WorkFolder.empty()))
    return "-o needs a file, or --work beside it";
  if (!readTime(Budget, How.Budget) || !readTime(Timeout, How.Record.Timeout) ||
      !readTime(GPULimit, How.Record.GPULimit))
    return "a time is a number above 0, with s, m or h after it";
  return nullptr;
}

// A kernel's name may be of any length, so its choice has a line of its own.
static void printResults(raw_ostream &OS, ArrayRef<WorkloadKernel> Workload,
                         ArrayRef<KernelResult> Results) {
  // Of the kernels that were not tuned, only those with this share are named.
  constexpr double NotableShare = 0.01;
  constexpr const char *Row = "{0,6} {1,9} {2,11}  {3}\n";
  auto Ratio = [](double Value) {
    return Value > 0 ? formatv("{0:F2}", Value).str() : "-";
  };
  OS << formatv(Row, "share", "speed-up", "over stock", "kernel and choice");
  double Time = 0, TimeWithNvcc = 0;
  size_t Others = 0;
  for (auto [Kernel, R] : zip_equal(Workload, Results)) {
    Time += Kernel.Share / R.SpeedUp;
    TimeWithNvcc +=
        Kernel.Share / R.SpeedUp * (R.OverNvcc > 0 ? R.OverNvcc : 1);
    if (!Kernel.IsHot && Kernel.Share < NotableShare) {
      ++Others;
      continue;
    }
    std::string Choice = Kernel.Facts.empty() ? "not compiled with the plugin"
                         : R.IsFromNvcc       ? "nvcc"
                         : !Kernel.IsHot      ? "not tuned"
                         : R.Choice.empty()   ? "default"
                                              : join(R.Choice, " ");
    if (!R.Note.empty())
      Choice += " (" + R.Note + ")";
    OS << formatv(Row, formatv("{0:P1}", Kernel.Share),
                  Ratio(R.Choice.empty() && !R.IsFromNvcc ? 0 : R.SpeedUp),
                  Ratio(R.OverStock), shortened(Kernel.Name, 100))
       << formatv(Row, "", "", "", "  " + Choice);
  }
  if (Others)
    OS << "other kernels, not tuned: " << Others << '\n';
  if (Time > 0)
    OS << formatv("all kernels together: {0:F2} times as fast as the default\n",
                  1 / Time);
  if (any_of(Results, [](const KernelResult &R) { return R.OverNvcc > 0; }))
    OS << formatv("and {0:F2} times as fast as with nvcc\n",
                  TimeWithNvcc / Time);
}

// Its other entries are to stay, so one that cannot be read is an error.
static Expected<TuningFile> readEarlierFile() {
  uint64_t Size = 0;
  if (Output == "-" || descriptorNamedBy(Output) ||
      !sys::fs::is_regular_file(Output) || sys::fs::file_size(Output, Size) ||
      !Size)
    return TuningFile();
  return TuningFile::read(Output);
}

static std::string folderOfOutput() {
  SmallString<128> Folder = sys::path::parent_path(Output), Real;
  std::ignore = sys::fs::real_path(Folder.empty() ? "." : Folder.str(), Real);
  return Real.str().str();
}

static Error finish(Workspace &Work) {
  Leaderboard Board(Work.Trials, Work.Search);
  std::vector<KernelResult> Results;
  if (Error E = Board.results().moveInto(Results))
    return createStringError(toString(std::move(E)) + "\n'" + Output +
                             "' is as it was, and the logs are in '" +
                             Work.path() + "'");
  TuningFile File;
  if (Error E = readEarlierFile().moveInto(File))
    return E;
  NvccChoices Files = chooseFilesForNvcc(Board, Results);
  enterResults(File, Board, Results, Files, Work.Home);
  if (Error E = writeFileWhole(Output, File.toJSON()))
    return E;
  printResults(Output == "-" ? errs() : outs(), Board.Kernels, Results);
  outs().flush();
  for (const auto &[Source, IsForNvcc] : Files)
    if (IsForNvcc)
      say("nvcc is faster for '" + printable(Source) + "'");
  say("wrote '" + Output + "' after " + Twine(Work.Trials.size()) + " builds");
  Work.IsOver = true;
  return WorkFolder.empty() ? Work.remove() : Work.save();
}

static int conclude(StopReason Why, Workspace &Work) {
  std::string Folder = "'" + Work.path() + "'";
  if (Why == StopReason::Finished)
    return This.exitCode(finish(Work));
  if (Why == StopReason::NeedsBuild || Why == StopReason::NeedsRun)
    say("take " + Folder + " to the " +
        (Why == StopReason::NeedsRun ? "GPU, and go on with --run"
                                     : "compiler, and go on with --build"));
  else
    say(Twine(Why == StopReason::OutOfTime ? "the time is up" : "interrupted") +
        "; the same command goes on from " + Folder +
        ". Until then, what is built may be a candidate");
  return Why == StopReason::Interrupted ? 128 + Interrupt : ExitUnfinished;
}

int main(int Argc, char **Argv) {
  TunerOptions How;
  if (!This.parseOptions(Argc, Argv, Options, Overview))
    return ExitUsage;
  if (const char *Problem = readOptions(How))
    return This.misuse(Problem);
  if (!Run.empty())
    if (Error E = findRecorder(LIB_FROM_BIN).moveInto(How.Record.Recorder))
      return This.exitCode(std::move(E));
  // Each command runs many times, and all must read the same.
  if (!freopen("/dev/null", "r", stdin))
    return This.fail("cannot open /dev/null");
  if (Error E = readEarlierFile().takeError())
    return This.exitCode(std::move(E));
  catchInterrupts();

  Expected<Workspace> Work = Workspace::open(
      WorkFolder.empty() ? Output + ".search" : WorkFolder, How.Given);
  if (!Work)
    return This.exitCode(Work.takeError());
  if (any_of(Work->Trials, [](const Trial &T) { return T.isFinished(); }))
    say("going on with the search in '" + Work->path() + "'");
  if (!Build.empty()) {
    Work->Search = {Builds, Kernels, !NoSpecialize, AssumeBlock};
    Work->Home = folderOfOutput();
  }
  Expected<StopReason> Why = tune(*Work, How);
  if (Why)
    return conclude(*Why, *Work);
  // There is nothing to go on from.
  if (WorkFolder.empty() && !Build.empty() &&
      (Work->Trials.empty() || !Work->Trials[0].isFinished()))
    consumeError(Work->remove());
  return This.exitCode(Why.takeError());
}
