// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// link-once: a linker launcher that keeps one copy of each kernel.

#include "Binary/Link/Drivers.h"
#include "Binary/Link/RunLinker.h"
#include "Binary/Object/Bytes.h"
#include "common/Launcher.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace nvptx_passes;

static const Launcher This({"link-once"}, "LINK_ONCE_EXPLAIN",
                           "LINK_ONCE_QUIET");
static constexpr const char *Help =
    R"(OVERVIEW: link, and keep one copy of each GPU kernel

USAGE: link-once [options] LINKER-COMMAND

  The command is one of gcc, clang, nvcc or the linker itself. Its inputs are
  not changed, and its exit status is passed on. Any other command just runs.

  Examples:
    link-once c++ -shared *.o -lcudart -o libmine.so
    link-once --explain nvcc main.o libkernels.a -o app

OPTIONS:
  --explain  List the repeats that stay, by their reason.
             LINK_ONCE_EXPLAIN=1 in the environment does the same
  --quiet    Do not print the line that says what was saved.
             LINK_ONCE_QUIET=1 does the same
  --help     Show this text
  --version  Show the version
)";

/// Set while this program stands in for the linker that the variable names.
static constexpr const char *RealLinker = "LINK_ONCE_LINKER";

// Runtime.cpp, compiled.
asm(".pushsection .rodata\n"
    "LinkOnceRuntime: .incbin \"" RUNTIME_OBJECT "\"\n"
    "LinkOnceRuntimeEnd:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char LinkOnceRuntime[],
    LinkOnceRuntimeEnd[];

static int runLinker(const std::vector<std::string> &Command) {
  StringRef Runtime(LinkOnceRuntime, LinkOnceRuntimeEnd - LinkOnceRuntime);
  LinkReport Report;
  Expected<bool> Linked = linkOnce(Command, Runtime, Report);
  if (Linked.errorIsA<AbortedRun>())
    return This.exitCode(Linked.takeError());
  if (!Linked) {
    // Input that is only unknown here is the linker's to judge.
    Error Damage = handleErrors(
        Linked.takeError(), [](std::unique_ptr<ErrorInfoBase> Why) -> Error {
          if (Why->convertToErrorCode() == DamagedBytes)
            return Error(std::move(Why));
          WithColor::warning(errs(), This.Name)
              << "the link runs unchanged: " << Why->message() << '\n';
          return Error::success();
        });
    return Damage ? This.exitCode(std::move(Damage)) : This.become(Command);
  }
  for (const std::string &Line : Report.details())
    This.explain(Line);
  This.summarize(Report.summary());
  return *Linked ? ExitSuccess : This.become(Command);
}

static int runCompiler(std::vector<std::string> Command) {
  TempFolder Folder;
  Expected<Interposition> How = interpose(Command, Folder, ownPath());
  if (How.errorIsA<AbortedRun>())
    return This.exitCode(How.takeError());
  if (!How) {
    This.explain("the command runs unchanged: " + toString(How.takeError()));
    return This.become(Command);
  }
  append_range(Command, How->Flags);
  if (!How->Linker.empty())
    setenv(RealLinker, How->Linker.c_str(), /*overwrite=*/1);
  return This.become(Command);
}

int main(int Argc, char **Argv) {
  std::vector<std::string> Command(Argv + 1, Argv + Argc);
  if (const char *Linker = getenv(RealLinker); Linker && isLinker(Argv[0])) {
    Command.insert(Command.begin(), Linker);
    unsetenv(RealLinker);
    return runLinker(Command);
  }
  if (std::optional<int> Status = This.takeOptions(Command, Help))
    return *Status;
  if (isLinker(Command[0]))
    return runLinker(Command);
  // gcc runs all of its programs through a wrapper.
  if (sys::path::filename(Argv[0]) == NameForGCC)
    return This.become(Command);
  return runCompiler(std::move(Command));
}
