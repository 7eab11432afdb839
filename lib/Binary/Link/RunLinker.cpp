// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Copies of the changed inputs go to a temporary folder, under their old names,
// which options and scripts may match. The output appears once it is whole.

#include "Binary/Link/RunLinker.h"

#include "Binary/Link/LinkInputs.h"
#include "Support/Files.h"
#include "Support/TempFolder.h"
#include "Support/TrialRun.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

using namespace llvm;

namespace nvptx_passes {

namespace {
using NamedFile = LinkerCommand::File;

/// One run of the linker.
struct Linking {
  Expected<std::string> standIn(const NamedFile &Old);
  Error replaceInputs(LinkInputs &Inputs, StringRef RuntimeObject);
  /// With \p Output in place of the command's.
  Expected<FinishedProcess> run(const std::string &Output);
  /// Passes on what a successful \p Run has printed and written.
  Error deliver(const FinishedProcess &Run, const std::string &Output) const;
  std::string withOldPaths(StringRef Text, bool IsForMake = false) const;

  const LinkerCommand &Command;
  const TempFolder &Work;
  std::vector<NamedFile> Changed = {};
  std::map<std::string, std::string> OldPaths = {};
  std::vector<std::string> Listings = {};
  unsigned Folders = 0;
};
} // namespace

// A new path with the name of Old.
Expected<std::string> Linking::standIn(const NamedFile &Old) {
  std::string Folder = Work.plainPath() + "/" + utostr(Folders++);
  if (std::error_code EC = sys::fs::create_directory(Folder))
    return createFileError(Folder, EC);
  std::string Path = (Folder + "/" + sys::path::filename(Old.Path)).str();
  OldPaths[Path] = Old.Path;
  return Path;
}

Error Linking::replaceInputs(LinkInputs &Inputs, StringRef RuntimeObject) {
  for (LinkFile &File : Inputs.Files) {
    if (!File.isChanged())
      continue;
    NamedFile First = File.Mentions[0];
    // It must precede the CUDA runtime. In a listing, link-once stands for it.
    if (Changed.empty() && !RuntimeObject.empty()) {
      First.Path = Work.plainPath() + "/link-once.o";
      OldPaths[First.Path] = ownPath();
      Changed.push_back(First);
      if (Error E = writeFileWhole(First.Path, RuntimeObject))
        return E;
    }
    Expected<std::string> Path = standIn(File.Mentions[0]);
    if (!Path)
      return Path.takeError();
    Expected<std::string> Bytes = File.write();
    if (!Bytes)
      return createFileError(File.Mentions[0].Path, Bytes.takeError());
    if (Error E = writeFileWhole(*Path, *Bytes))
      return E;
    for (const NamedFile &Mention : File.Mentions)
      Changed.push_back({*Path, Mention.Word, Mention.WordCount, ""});
  }
  return Error::success();
}

static std::string escaped(StringRef Word, StringRef Special) {
  std::string Text;
  for (char C : Word)
    Text += Special.contains(C) ? std::string{'\\', C} : std::string{C};
  return Text;
}

Expected<FinishedProcess> Linking::run(const std::string &Output) {
  std::vector<NamedFile> Files = Changed;
  Files.emplace_back(Command.Output).Path = Output;
  if (Output != Command.Output.Path)
    OldPaths[Output] = Command.Output.Path;
  for (const NamedFile &Listing : Command.Listings) {
    if (Error E = standIn(Listing).moveInto(Listings.emplace_back()))
      return E;
    Files.emplace_back(Listing).Path = Listings.back();
  }
  std::vector<std::string> Arguments = Command.argumentsWith(Files);
  if (Command.HadResponseFile) {
    std::string Text, Path = Work.plainPath() + "/arguments";
    for (StringRef Word : Arguments)
      Text += "\"" + escaped(Word, "\\\"") + "\"\n";
    if (Error E = writeFileWhole(Path, Text))
      return E;
    Arguments = {"@" + Path};
  }
  return runTrialByName(Command.Words[0], Arguments, Streams::Apart);
}

// lld escapes the paths in a dependency file, and the other linkers do not.
std::string Linking::withOldPaths(StringRef Text, bool IsForMake) const {
  std::map<std::string, StringRef, std::less<>> Spellings;
  for (const auto &[New, Old] : OldPaths)
    for (const std::string &Spelling : {New, escaped(New, " #")})
      Spellings[Spelling] = Old;
  std::string Result;
  for (size_t At; (At = Text.find('/')) != StringRef::npos;) {
    Result += Text.take_front(At);
    Text = Text.drop_front(At);
    // No path begins with another, so only the last before Text can match.
    auto After = Spellings.upper_bound(Text);
    if (After == Spellings.begin() ||
        !Text.consume_front(std::prev(After)->first)) {
      Result += '/';
      Text = Text.drop_front();
    } else {
      StringRef Old = std::prev(After)->second;
      Result += IsForMake ? escaped(Old, " #") : Old.str();
    }
  }
  return Result + Text.str();
}

Error Linking::deliver(const FinishedProcess &Run,
                       const std::string &Output) const {
  errs() << withOldPaths(Run.Errors);
  if (Error E = writeFileWhole("-", withOldPaths(Run.Output)))
    return E;
  for (auto [Listing, Path] : zip_equal(Command.Listings, Listings)) {
    auto Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    if (Error E = writeFileWhole(
            Listing.Path,
            withOldPaths((*Text)->getBuffer(), Listing.Prefix != "--Map=")))
      return E;
  }
  if (!Command.IsWrittenInPlace)
    if (std::error_code EC = sys::fs::rename(Output, Command.Output.Path))
      return createFileError(Command.Output.Path, EC);
  return Error::success();
}

// Only the linker knows which members and lazy objects it takes.
static Expected<bool> tryAsAsked(const LinkerCommand &Command,
                                 const TempFolder &Work, LinkInputs &Inputs) {
  std::string Output = Work.plainPath() + "/trial";
  Expected<FinishedProcess> Run = Linking{Command, Work}.run(Output);
  if (!Run)
    return Run.takeError();
  if (Run->Status != 0)
    return false;
  auto Linked = readFile(Output);
  if (!Linked)
    return Linked.takeError();
  Inputs.keepObjectsIn((*Linked)->getBuffer());
  std::ignore = sys::fs::remove(Output);
  return true;
}

Expected<bool> linkOnce(ArrayRef<std::string> Words, StringRef Runtime,
                        LinkReport &Report) {
  auto Unchanged = [&](const Twine &Why) {
    Report.WhyUnchanged = Why.str();
    return false;
  };
  Expected<LinkerCommand> Command = LinkerCommand::parse(Words);
  if (!Command)
    return Command.takeError();
  if (!Command->NotUnderstood.empty())
    return Unchanged(Command->NotUnderstood);
  Expected<LinkInputs> Inputs =
      LinkInputs::read(*Command, readAt<ELF::Elf64_Ehdr>(Runtime, 0).e_machine);
  if (!Inputs)
    return Inputs.takeError();
  if (Inputs->Files.empty()) {
    Report.Notes.emplace_back(
        "the link runs unchanged: no object has device code");
    return false;
  }

  // Both are made before the first thread.
  TempFolder Work, Beside;
  if (Error E = Work.create())
    return E;
  std::string Output = Command->Output.Path;
  if (!Command->IsWrittenInPlace) {
    StringRef Folder = sys::path::parent_path(Output);
    if (Error E = Beside.create(Folder.empty() ? "." : Folder))
      return E;
    Output = (Beside.path() + "/" + sys::path::filename(Output)).str();
  }

  if (any_of(Inputs->Files, std::mem_fn(&LinkFile::isLazy))) {
    Expected<bool> Links = tryAsAsked(*Command, Work, *Inputs);
    if (!Links)
      return Links;
    if (!*Links)
      return Unchanged("it fails");
  }
  Expected<std::string> RuntimeObject = Inputs->rewrite(Runtime, Report);
  if (!RuntimeObject)
    return RuntimeObject.takeError();
  if (none_of(Inputs->Files, std::mem_fn(&LinkFile::isChanged)))
    return false;
  Linking Link{*Command, Work};
  if (Error E = Link.replaceInputs(*Inputs, *RuntimeObject))
    return E;
  Expected<FinishedProcess> Run = Link.run(Output);
  if (!Run)
    return Run.takeError();
  if (Run->Status != 0) {
    Report.Notes.push_back("the link runs again, unchanged, since it fails:\n" +
                           Link.withOldPaths(Run->Errors));
    return Unchanged("the linker refuses the changed inputs");
  }
  if (Error E = Link.deliver(*Run, Output))
    return E;
  return true;
}

} // namespace nvptx_passes
