// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each compiler is asked what it would run: by -###, or nvcc by --dryrun.

#include "Binary/Link/Drivers.h"

#include "Support/TrialRun.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace nvptx_passes {

using Job = std::vector<std::string>;

// With any target before the name, and any version after it.
static bool isCalled(StringRef Program, StringRef Pattern) {
  return Regex(("(^|-)(" + Pattern + ")(-[0-9.]+)?$").str())
      .match(sys::path::filename(Program));
}

bool isLinker(StringRef Program) {
  return isCalled(Program, "ld|ld\\.[a-z]+|mold|collect2");
}

static bool isHostCompiler(StringRef Program) {
  return isCalled(Program, "g?cc|[cg]\\+\\+|clang|clang\\+\\+|gfortran|"
                           "mpi(cc|CC|cxx|c\\+\\+)");
}

// The lines of the output that begin with Marker, as commands.
static Expected<std::vector<Job>> jobsOf(Job Command, StringRef Flag,
                                         StringRef Marker) {
  Command.emplace_back(Flag);
  Expected<FinishedProcess> Run =
      runTrialByName(Command[0], ArrayRef(Command).drop_front());
  if (!Run)
    return Run.takeError();
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  std::vector<Job> Jobs;
  for (StringRef Line : split(Run->Output, '\n')) {
    SmallVector<const char *> Words;
    if (Line.consume_front(Marker))
      cl::TokenizeGNUCommandLine(Line, Strings, Words);
    if (!Words.empty())
      Jobs.emplace_back(Words.begin(), Words.end());
  }
  return Jobs;
}

// Each flag begins with Prefix.
static Expected<Interposition> interposeHost(ArrayRef<std::string> Command,
                                             const std::string &Prefix,
                                             TempFolder &Folder,
                                             StringRef Self) {
  Expected<std::vector<Job>> Jobs = jobsOf(Command.vec(), "-###", " ");
  if (!Jobs)
    return Jobs.takeError();
  if (is_contained(Command, "-wrapper"))
    return createStringError("it has a -wrapper already");
  for (const Job &One : reverse(*Jobs)) {
    StringRef Linker = One[0];
    // clang links device code in a program that then runs the linker.
    for (StringRef Word : One)
      if (Word.consume_front("--linker-path="))
        Linker = Word;
    if (!isLinker(Linker))
      continue;
    if (Error E = Folder.create())
      return E;
    bool IsGCC = isCalled(Linker, "collect2");
    // clang tells the linkers apart by their names.
    Expected<std::string> Link = Folder.link(
        IsGCC ? StringRef(NameForGCC) : sys::path::filename(Linker), Self);
    if (!Link)
      return Link.takeError();
    if (!IsGCC)
      return Interposition{{Prefix + "--ld-path=" + *Link}, Linker.str()};
    return Interposition{{Prefix + "-wrapper", Prefix + *Link}, ""};
  }
  return createStringError("it runs no linker");
}

Expected<Interposition> interpose(ArrayRef<std::string> Command,
                                  TempFolder &Folder, StringRef Self) {
  ArrayRef<std::string> Own = Command.drop_while([](StringRef Word) {
    return isCalled(Word, "s?ccache|nvcc-(once|clang)");
  });
  if (!Own.empty() && isHostCompiler(Own[0]))
    return interposeHost(Own, "", Folder, Self);
  if (Own.empty() || !isCalled(Own[0], "nvcc"))
    return createStringError("'" + Command[0] +
                             "' is not a linker, gcc, clang or nvcc");
  Expected<std::vector<Job>> Jobs = jobsOf(Own.vec(), "--dryrun", "#$ ");
  if (!Jobs)
    return Jobs.takeError();
  for (const Job &One : reverse(*Jobs))
    if (isHostCompiler(One[0]))
      return interposeHost(One, "-Xcompiler=", Folder, Self);
  return createStringError("it runs no linker");
}

} // namespace nvptx_passes
