// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each of clang's passes may include other headers, so their dependency files
// are joined. The names stay as clang has escaped them for Make.

#include "Nvcc/Outputs.h"

#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptx_passes {

static StringRef takeName(StringRef &Text) {
  while (Text.consume_front(" ") || Text.consume_front("\n") ||
         Text.consume_front("\\\n"))
    ;
  size_t End = 0;
  while (End < Text.size() && Text[End] != ' ' && Text[End] != '\n')
    End += Text[End] == '\\' ? 2 : 1;
  StringRef Name = Text.take_front(End);
  Text = Text.substr(End);
  return Name;
}

static Expected<std::string> joinDependencies(ArrayRef<std::string> Files,
                                              StringRef Target,
                                              bool PhonyHeaders) {
  StringSet<> Seen;
  std::vector<StringRef> Names;
  for (const std::string &Path : Files) {
    auto File = readFile(Path);
    if (!File)
      return File.takeError();
    StringRef Text = (*File)->getBuffer().split(':').second;
    for (StringRef Name; !(Name = takeName(Text)).empty();)
      if (auto [Entry, IsNew] = Seen.insert(Name); IsNew)
        Names.push_back(Entry->getKey());
  }
  std::string Rules = (Target + " : " + join(Names, " \\\n    ") + "\n").str();
  if (PhonyHeaders)
    for (StringRef Header : drop_begin(Names, !Names.empty()))
      Rules += ("\n" + Header + ":\n").str();
  return Rules;
}

StringRef whyFilesStayTogether(const NvccCommand &Command) {
  bool HasSeveral =
      count_if(Command.Arguments, std::mem_fn(&NvccArgument::isInput)) > 1;
  if (!Command.lastPhase())
    return Command.dependencies() ? "dependencies are asked of a link" : "";
  return HasSeveral && Command.find({"output-file", "dependency-output"})
             ? "several files have one output"
             : "";
}

static std::string escapedForMake(StringRef Name) {
  std::string Text;
  for (char C : Name)
    (Text += C == ' ' || C == '#' ? "\\" : C == '$' ? "$" : "") += C;
  return Text;
}

Error writeOutputs(const NvccCommand &Command, StringRef Source,
                   const CompiledFile &Compiled) {
  const NvccArgument &Phase = *Command.lastPhase();
  std::string Folder = Command.valueOf("output-directory"),
              Name = Command.valueOf("output-file"), Output = Name;
  if (!Folder.empty())
    Folder += '/';
  if (Name.empty()) {
    Name = (sys::path::stem(Source) + "." +
            (Phase.isOneOf({"ptx", "cubin", "fatbin"})
                 ? StringRef(Phase.Option->Name)
                 : "o"))
               .str();
    Output = Folder + Name;
  }
  if (Command.dependencies()) {
    SmallString<128> Path(Output);
    sys::path::replace_extension(Path, "d");
    if (const NvccArgument *Given = Command.find({"dependency-output"}))
      Path = Given->Value;
    const NvccArgument *Target = Command.find({"dependency-target-name"});
    Expected<std::string> Rules =
        joinDependencies(Compiled.Dependencies,
                         escapedForMake(Folder) +
                             (Target ? Target->Value : escapedForMake(Name)),
                         Command.find({"generate-dependency-targets"}));
    if (Error E = Rules ? writeFileWhole(Path, *Rules) : Rules.takeError())
      return E;
  }
  auto File = readFile(Compiled.Path);
  return File ? writeFileWhole(Output, (*File)->getBuffer()) : File.takeError();
}

} // namespace nvptx_passes
