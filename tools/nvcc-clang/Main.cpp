// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvcc-clang: a launcher for nvcc that compiles with clang and the plugin.

#include "Nvcc/Outputs.h"
#include "Settings.h"
#include "Support/Names.h"
#include "Support/TempFolder.h"
#include "common/Ccache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace nvptx_passes;

static const Launcher This({"nvcc-clang"}, "NVCC_CLANG_EXPLAIN",
                           "NVCC_CLANG_QUIET");
static constexpr const char *Help =
    R"(OVERVIEW: nvcc's command line, compiled by clang with the plugin

USAGE: nvcc-clang [options] [ccache] nvcc ARGUMENTS

  A file that clang cannot compile goes to nvcc, and one line says why.

  Examples:
    nvcc-clang nvcc -arch=sm_90 -c app.cu
    make NVCC='nvcc-clang nvcc'
    cmake -DCMAKE_CUDA_COMPILER_LAUNCHER='nvcc-clang;ccache' .

OPTIONS:
  --strict            Fail where a file would go to nvcc
  --nvcc-files=GLOBS  Leave these files to nvcc, as in 'fft/*.cu:main.cu'
  --passes=TEXT       The plugin's passes, or @FILE. --passes=help lists them
  --tuning=FILE       A file that kernel-tune has written
  --report=FOLDER     Describe each kernel there, for kernel-report
  --clang=FILE        The clang to run, of the plugin's major version
  --warnings          Give clang's warnings, by the -W flags of the host compiler
  --explain           Print each command
  --quiet             Do not say why a file goes to nvcc
  --list-options      Show what becomes of each option of nvcc
  --help              Show this text
  --version           Show the version

  A variable does the same as each of the first nine, as NVCC_CLANG_STRICT=1
  or NVCC_CLANG_NVCC_FILES=main.cu does.
)";

static void listOptions() {
  for (const NvccOption &Option : NvccOption::all())
    outs() << formatv("{0,-12} --{1} -{2}\n",
                      Option.Handling < NvccOption::NoEffect    ? "translated"
                      : Option.Handling == NvccOption::NoEffect ? "no effect"
                                                                : "needs nvcc",
                      Option.Name, Option.ShortName);
}

static int listPasses() {
  Expected<Settings> Chosen = Settings::read();
  if (!Chosen)
    return This.exitCode(Chosen.takeError());
  return This.become({Chosen->Setup.Clang,
                      "-fpass-plugin=" + Chosen->Setup.Plugin, "-mllvm",
                      "-ptx-passes=help", "-fsyntax-only", "-xc", "/dev/null"});
}

static void announce(ArrayRef<std::string> Command) {
  if (!This.explains())
    return;
  std::string Line = "nvcc-clang: note:";
  raw_string_ostream OS(Line);
  for (const std::string &Word : Command)
    sys::printArg(OS << ' ', Word, /*Quote=*/false);
  // In one piece, since threads get here.
  std::ignore = writeAll(STDERR_FILENO, Line + '\n');
}

namespace {

/// One command of nvcc. Each function returns what is left of it to run.
class Launch {
public:
  Launch(const Words &Given, const Settings &Chosen, TempFolder &Folder)
      : Given(Given), Command(ArrayRef(Given).drop_front()), Chosen(Chosen),
        Folder(Folder) {}

  Expected<Words> run();

private:
  Error store(CodeReport Report, StringRef Source) const;
  Error noteForNvcc(StringRef Source, const Twine &Why) const;
  Error fallBack(StringRef Source, const Twine &Why) const;
  Expected<Words> leaveAllToNvcc(const Twine &Why) const;
  Expected<Words> prepareCcache();
  Expected<std::optional<std::string>> compile(StringRef Nvcc,
                                               StringRef Source);
  Expected<Words> compileEach(StringRef Nvcc);

  const Words &Given;
  NvccCommand Command;
  const Settings &Chosen;
  TempFolder &Folder;
  unsigned Compiled = 0;
};

} // namespace

// One file for all architectures, so that it replaces all of an earlier run.
Error Launch::store(CodeReport Report, StringRef Source) const {
  if (!Chosen.Setup.Reports)
    return Error::success();
  std::string Path = absolutePath(Source),
              Object = absolutePath(Command.valueOf("output-file"));
  for (CompiledUnit &Unit : Report.Units)
    std::tie(Unit.Source, Unit.Object) = std::tie(Path, Object);
  return Report.store(Chosen.ReportFolder, Path, Object);
}

Error Launch::noteForNvcc(StringRef Source, const Twine &Why) const {
  return store({{{"", "", "", Why.str(), {}}}}, Source);
}

Error Launch::fallBack(StringRef Source, const Twine &Why) const {
  if (Chosen.IsStrict)
    return createStringError(
        printable(("clang cannot compile " + Source + ": " + Why).str()));
  This.summarize(printable(("nvcc compiles " + Source + ": " + Why).str()));
  return noteForNvcc(Source, Why);
}

Expected<Words> Launch::leaveAllToNvcc(const Twine &Why) const {
  for (const NvccArgument &Argument : Command.Arguments)
    if (Command.isCUDASource(Argument) && !Chosen.leavesToNvcc(Argument.Value))
      if (Error E = fallBack(Argument.Value, Why))
        return E;
  return Given;
}

Expected<Words> Launch::prepareCcache() {
  // A hit would write no report.
  if (Chosen.Setup.Reports)
    setenv("CCACHE_RECACHE", "1", /*overwrite=*/1);
  // ccache repeats the messages that it has stored, so those count too.
  Words Inputs = Chosen.inputs();
  Error E = writeFileWhole(
      Inputs.emplace_back(Folder.plainPath() + "/settings"),
      formatv("{0}\n{1}{2}", Chosen.text(), This.explains(), This.isQuiet())
          .str());
  if (!E)
    E = goBehindCcache(Inputs);
  return E ? leaveAllToNvcc(toString(std::move(E))) : Given;
}

// Returns the object that a link is to take in its place, or an empty name if
// the output is written. Nothing means that nvcc has to compile it.
Expected<std::optional<std::string>> Launch::compile(StringRef Nvcc,
                                                     StringRef Source) {
  if (Chosen.leavesToNvcc(Source)) {
    This.explain("nvcc compiles " + Source + ", as it is listed for that");
    if (Error E = noteForNvcc(Source, "it is listed for that"))
      return E;
    return std::nullopt;
  }
  std::string Own = Folder.plainPath() + "/" + utostr(++Compiled);
  if (std::error_code EC = sys::fs::create_directory(Own))
    return createFileError(Folder.path(), EC);
  Expected<CompiledFile> Result =
      FileCompiler{Chosen.Setup, Nvcc, Command, announce}.compile(Source, Own);
  if (Result.errorIsA<AbortedRun>())
    return Result.takeError();
  if (!Result) {
    std::string Why = toString(Result.takeError());
    // With nvcc's code, a mistake there would look like a cure.
    if (Error E = Chosen.checkPasses())
      return E;
    if (Error E = fallBack(Source, Why))
      return E;
    return std::nullopt;
  }
  errs() << Result->Messages;
  if (Error E = store(Result->Report, Source))
    return E;
  if (Command.lastPhase()) {
    if (Error E = writeOutputs(Command, Source, *Result))
      return E;
    return "";
  }
  // An archive names its members, and nvcc hands the name to a shell.
  std::string Name = sys::path::stem(Source).str();
  std::replace_if(
      Name.begin(), Name.end(), [](char C) { return !isAlnum(C) && C != '-'; },
      '_');
  return Folder.link(utostr(Compiled) + "/" + Name + ".o", Result->Path);
}

Expected<Words> Launch::compileEach(StringRef Nvcc) {
  Words Rest = nvccWithoutVariables(Nvcc), Language;
  bool AnyDone = false, AnyLeft = false;
  for (const NvccArgument &Argument : Command.Arguments) {
    std::optional<std::string> Object;
    if (Command.isCUDASource(Argument))
      if (Error E = compile(Nvcc, Argument.Value).moveInto(Object))
        return E;
    AnyDone |= Object.has_value();
    AnyLeft |= !Object && Argument.isInput();
    if (!Object)
      append_range(Argument.isOneOf({"x"}) ? Language : Rest,
                   Argument.Spelling);
    else if (!Object->empty())
      Rest.push_back(*Object);
  }
  if (!AnyDone)
    return Given;
  if (!AnyLeft)
    return Command.lastPhase() ? Words() : Rest;
  if (!Command.lastPhase() && !Language.empty())
    return leaveAllToNvcc("with -x, a link cannot mix objects and sources");
  append_range(Rest, Language);
  return Rest;
}

Expected<Words> Launch::run() {
  if (!Command.compilesCUDA())
    return Given;
  std::optional<std::string> Nvcc;
  if (Error E = nvccUnlessCcache(Given[0]).moveInto(Nvcc))
    return leaveAllToNvcc(toString(std::move(E)));
  if (Nvcc)
    for (const std::string &Why : {Command.Obstacle, Chosen.missingPart(),
                                   whyFilesStayTogether(Command).str()})
      if (!Why.empty())
        return leaveAllToNvcc(Why);
  if (Error E = Folder.create())
    return E;
  return Nvcc ? compileEach(*Nvcc) : prepareCcache();
}

int main(int Argc, char **Argv) {
  Words Given(Argv + 1, Argv + Argc);
  if (Given == Words{"--list-options"}) {
    listOptions();
    return ExitSuccess;
  }
  if (Given == Words{"--passes=help"})
    return listPasses();
  if (std::optional<int> Status =
          This.takeOptions(Given, Help, Settings::options()))
    return *Status;
  Expected<Settings> Chosen = Settings::read();
  if (!Chosen)
    return This.exitCode(Chosen.takeError());
  TempFolder Folder;
  Expected<Words> Rest = Launch(Given, *Chosen, Folder).run();
  if (!Rest || Rest->empty())
    return This.exitCode(Rest.takeError());
  PluginJob::withdraw();
  announce(*Rest);
  return This.become(*Rest);
}
