// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A plugin is told nothing of clang's driver. Assumes that the driver is this
// process or its parent, as /proc shows them, and that with -### it prints the
// same commands as it runs. If not, nothing is found, and every fact has its
// safe value. nvcc-clang says all of it outright.

#include "Compiler/Entry/Hosts/ClangDriver.h"

#include "Nvcc/PluginJob.h"
#include "Support/Process.h"
#include "Support/TrialRun.h"
#include "Toolkit/Ptxas.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include <unistd.h>

using namespace llvm;

namespace nvptx_passes {

using CommandLine = SmallVector<StringRef>;

static CommandLine commandLineOf(const std::string &Process,
                                 StringSaver &Strings) {
  CommandLine Words;
  if (auto Text = MemoryBuffer::getFileAsStream(Process + "/cmdline"))
    Strings.save((*Text)->getBuffer().drop_back((*Text)->getBufferSize() != 0))
        .split(Words, '\0');
  return Words;
}

// A pipe has been read already, and would now seem empty.
static bool namesPipe(StringRef Word) {
  sys::fs::file_status File;
  return (Word.consume_front("@") || Word.consume_front("--config=") ||
          Word.starts_with("/dev/fd/")) &&
         !sys::fs::status(Word, File) && !sys::fs::is_regular_file(File);
}

// The driver puts a long command into a response file, and so may the user.
static CommandLine expanded(const CommandLine &Words, StringSaver &Strings) {
  SmallVector<const char *> All;
  for (StringRef Word : Words)
    All.push_back(Strings.save(Word).begin());
  if (any_of(Words, namesPipe) ||
      errorToBool(cl::ExpansionContext(Strings.getAllocator(),
                                       cl::TokenizeGNUCommandLine)
                      .expandResponseFiles(All)))
    return {};
  return {All.begin(), All.end()};
}

static bool isClang(SmallVectorImpl<char> &Program) {
  if (sys::fs::real_path("/proc/self/exe", Program))
    return false;
  StringRef Name = sys::path::filename({Program.data(), Program.size()});
  return Name.starts_with("clang") && !Name.contains("wrapper") &&
         !Name.contains("repl");
}

static SmallVector<StringRef> driverCommand(StringSaver &Strings) {
  std::string Self = "/proc/self", Parent = "/proc/" + utostr(getppid());
  SmallString<128> Program;
  if (!isClang(Program))
    return {};
  SmallVector<StringRef> Words = commandLineOf(
      sys::fs::equivalent(Parent + "/exe", Program) ? Parent : Self, Strings);
  if (CommandLine All = expanded(Words, Strings);
      All.empty() || is_contained(All, "-cc1"))
    return All;
  // The name that clang was called by chooses its mode and its config file.
  if (ErrorOr<std::string> Called = sys::findProgramByName(Words[0]);
      Called && sys::fs::equivalent(*Called, Program))
    Program = *Called;
  Words[0] = Strings.save(Program.str());
  Words.insert(Words.begin() + 1, "-###");
  return Words;
}

static std::optional<Assembler> asPtxasJob(ArrayRef<StringRef> Words,
                                           std::optional<StringRef> GPU) {
  const StringRef *Name = find(Words, "--gpu-name"),
                  *Output = find(Words, "--output-file");
  // The input follows the output.
  if (Words.end() - Name < 2 || Name[1] != GPU.value_or(Name[1]) ||
      Output != Name + 2 || Words.end() - Output < 3)
    return std::nullopt;
  Assembler Result{Words[0].str(), {Words.begin() + 1, Name}, true};
  Result.Flags.insert(Result.Flags.end(), Output + 3, Words.end());
  if (ErrorOr<std::string> Found = sys::findProgramByName(Words[0]))
    Result.Program = *Found;
  return Result;
}

static Assembler ofToolkit(ArrayRef<StringRef> CompileJob) {
  Assembler Result;
  for (StringRef Word : CompileJob) {
    if (Word == "-fgpu-rdc")
      Result.Flags.emplace_back("-c");
    auto [Toolkit, Library] = Word.rsplit("/nvvm/libdevice/");
    if (std::string Ptxas = (Toolkit + "/bin/ptxas").str();
        !Library.empty() && isUsablePtxas(Ptxas))
      Result.Program = Ptxas;
  }
  return Result;
}

namespace {
/// What clang's driver does for the command that this process is part of.
struct DriverJobs {
  DriverJobs();

  BumpPtrAllocator Storage;
  StringSaver Strings{Storage};
  CommandLine Command;
  std::vector<CommandLine> Jobs;
  std::string Failure;
};
} // namespace

DriverJobs::DriverJobs() : Command(driverCommand(Strings)) {
  if (!is_contained(Command, "-###")) {
    Jobs = {Command};
    return;
  }
  Expected<FinishedProcess> Printed = runTrial(Command);
  if (!Printed) {
    Failure = toString(Printed.takeError());
    return;
  }
  for (StringRef Line : split(Printed->Output, '\n')) {
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line, Strings, Words);
    Jobs.emplace_back(Words.begin(), Words.end());
  }
}

static const DriverJobs &driverJobs() {
  static const DriverJobs Known;
  return Known;
}

Assembler assemblerOfClang(StringRef GPU) {
  if (const std::optional<PluginJob> &Told = PluginJob::ofThisProcess())
    return {Told->Ptxas, Told->PtxasFlags, /*FlagsAreKnown=*/true,
            /*RunsLater=*/!Told->MakesCubin};
  Assembler Result;
  for (const CommandLine &One : driverJobs().Jobs) {
    if (std::optional<Assembler> Ptxas = asPtxasJob(One, GPU))
      return *Ptxas;
    if (is_contained(One, "-cc1") && is_contained(One, GPU))
      Result = ofToolkit(One);
  }
  return Result;
}

bool isDeviceLinker() {
  return sys::path::filename(ownPath()).starts_with("clang-nvlink-wrapper");
}

bool deviceLinkerGeneratesCode() {
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  return none_of(expanded(commandLineOf("/proc/self", Strings), Strings),
                 [](StringRef Word) { return Word.ends_with("emit-llvm"); });
}

Assembler assemblerOfDeviceLinker() {
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  CommandLine Own = expanded(commandLineOf("/proc/self", Strings), Strings);
  Assembler Result{"", {"-c"}, /*FlagsAreKnown=*/!Own.empty()};
  for (StringRef Word : Own) {
    if (Word == "-g" || Word.contains("Xptxas") || Word.contains("maxrreg"))
      Result.FlagsAreKnown = false;
    if (Word.consume_front("--cuda-path=") &&
        isUsablePtxas((Word + "/bin/ptxas").str()))
      Result.Program = (Word + "/bin/ptxas").str();
  }
  return Result;
}

static bool assemblesWholeProgram(const DriverJobs &Driver) {
  bool Assembles = false;
  for (const CommandLine &One : Driver.Jobs)
    if (std::optional<Assembler> Ptxas = asPtxasJob(One, std::nullopt)) {
      if (!Ptxas->isWholeProgram())
        return false;
      Assembles = true;
    }
  return Assembles;
}

// nvcc-clang adds no passes, and has clang write PTX for the device.
static ClangJob jobOfLauncher(const PluginJob &Told) {
  ClangJob Job;
  Job.WritesPTX = Job.HasPlainPipeline = true;
  Job.IsWholeProgram = assemblerOfClang("").isWholeProgram();
  Job.Libdevice = Told.Libdevice;
  return Job;
}

static ClangJob readJobOfClang() {
  if (const std::optional<PluginJob> &Told = PluginJob::ofThisProcess())
    return jobOfLauncher(*Told);
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  if (SmallString<128> Program; !isClang(Program))
    return {};
  const DriverJobs &Driver = driverJobs();
  CommandLine Own = expanded(commandLineOf("/proc/self", Strings), Strings);
  // The driver runs a job in its own process only if it has no other.
  if (!is_contained(Own, "-cc1"))
    for (const CommandLine &One : Driver.Jobs)
      if (is_contained(One, "-cc1"))
        Own = One;
  auto Has = [&](StringRef Prefix) {
    return any_of(Own,
                  [&](StringRef Word) { return Word.starts_with(Prefix); });
  };
  bool WritesPTX = is_contained(Own, "-cc1") && is_contained(Own, "-S") &&
                   !Has("-emit-llvm") && !Has("-flto");
  SmallDenseSet<StringRef> Plugins;
  StringRef Libdevice;
  for (auto [Before, Word] : zip(Own, drop_begin(Own, !Own.empty())))
    if (Before == "-load" || Word.starts_with("-fpass-plugin="))
      Plugins.insert(Before == "-load" ? Word : Word.split('=').second);
    else if (Before == "-mlink-builtin-bitcode" && Word.contains("libdevice"))
      Libdevice = Word;
  CommandLine Command = expanded(Driver.Command, Strings);
  StringRef Object;
  for (auto [Before, Word] :
       zip(Command, drop_begin(Command, !Command.empty())))
    if (Before == "-o")
      Object = Word;
  bool IsPlain =
      Plugins.size() == 1 && !Has("-fsanitize") && !Has("-fprofile-");
  return {WritesPTX,
          IsPlain,
          WritesPTX && Has("-fcuda-is-device") && !Has("-fgpu-rdc") &&
              assemblesWholeProgram(Driver) &&
              !Has("-fopenmp-is-target-device"),
          Has("-flto"),
          Has("-emit-llvm") && !Has("-disable-llvm-passes"),
          is_contained(Own, "NVPTX_PASSES_AT_LINK") ||
              any_of(Command,
                     [](StringRef Word) {
                       return Word.contains("load-pass-plugin") ||
                              Word.ends_with("nvptx-passes.cfg") ||
                              Word.ends_with("NVPTX_PASSES_AT_LINK");
                     }),
          Has("-flto") && !Has("-flto=thin") && Has("-fcuda-is-device") &&
              !Has("-fopenmp"),
          Libdevice.str(),
          Object.str(),
          Driver.Failure};
}

const ClangJob &jobOfClang() {
  // Finding out can take a run of the driver.
  static const ClangJob Known = readJobOfClang();
  return Known;
}

} // namespace nvptx_passes
