// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// NVIDIA documents little of nvcc's quoting, so these rules are measured. What
// they do not cover is an obstacle, and is left to nvcc.

#include "Nvcc/Options.h"

#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr const char *FlagsBefore = "NVCC_PREPEND_FLAGS",
                            *FlagsAfter = "NVCC_APPEND_FLAGS";

ArrayRef<NvccOption> NvccOption::all() {
  static constexpr NvccOption Table[] = {
#define NVCC_OPTION(Name, ShortName, Shape, Handling)                          \
  {Name, ShortName, NvccOption::Shape, NvccOption::Handling},
#include "Nvcc/Options.def"
  };
  return Table;
}

bool NvccArgument::isOneOf(ArrayRef<StringRef> Names) const {
  return Option && is_contained(Names, Option->Name);
}

// Commas part the items, unless they are quoted or escaped. A macro keeps its
// quotes, and a folder of -I its backslashes.
std::optional<Words> NvccArgument::items() const {
  Words Items(1);
  bool IsQuoted = false;
  for (size_t At = 0; At != Value.size(); ++At) {
    char C = Value[At];
    if (C == '\\' && At + 1 != Value.size() && !isOneOf({"include-path"})) {
      Items.back() += Value[++At];
    } else if (C == ',' && !IsQuoted) {
      Items.emplace_back();
    } else {
      IsQuoted ^= C == '"';
      if (C != '"' || isOneOf({"define-macro"}))
        Items.back() += C;
    }
  }
  erase(Items, "");
  return IsQuoted ? std::nullopt : std::optional(Items);
}

// Takes one argument off Given.
static NvccArgument takeArgument(ArrayRef<std::string> &Given) {
  StringRef Word = Given.front();
  Given = Given.drop_front();
  NvccArgument Argument{nullptr, Word.str(), {Word.str()}};
  bool IsLong = Word.consume_front("--");
  if (!IsLong && !Word.consume_front("-"))
    return Argument;
  auto [Name, Value] = Word.split('=');
  for (const NvccOption &Option : NvccOption::all()) {
    bool HasValue = Name != Word, IsFlag = Option.Shape == NvccOption::Flag;
    if (Name != (IsLong ? Option.Name : Option.ShortName) ||
        (IsFlag ? HasValue : !HasValue && Given.empty()))
      continue;
    Argument.Option = &Option;
    Argument.Value = Value;
    if (!IsFlag && !HasValue) {
      Argument.Value = Argument.Spelling.emplace_back(Given.front());
      Given = Given.drop_front();
    }
    return Argument;
  }
  for (const NvccOption &Option : NvccOption::all())
    if (!IsLong && Option.Shape == NvccOption::Joined && Word.size() > 1 &&
        Word.starts_with(Option.ShortName))
      return {&Option, Word.drop_front().str(), Argument.Spelling};
  return Argument;
}

void NvccCommand::refuse(const Twine &Why) {
  if (Obstacle.empty())
    Obstacle = Why.str();
}

void NvccCommand::add(ArrayRef<std::string> Given, unsigned Depth) {
  while (!Given.empty()) {
    NvccArgument Argument = takeArgument(Given);
    if (Argument.Option && !Argument.items())
      refuse("'" + Argument.Value + "' has a stray quote");
    else if (Argument.isOneOf({"options-file"}))
      for (const std::string &Path : Argument.items().value_or(Words()))
        addFile(Path, Depth + 1);
    else
      Arguments.push_back(std::move(Argument));
  }
}

void NvccCommand::addFile(StringRef Path, unsigned Depth) {
  constexpr unsigned Deepest = 8;
  // A pipe could not be read again by nvcc.
  if (Depth > Deepest || !sys::fs::is_regular_file(Path))
    return refuse("the options file '" + Path + "' cannot be read");
  auto File = readFile(Path);
  if (!File)
    return refuse(toString(File.takeError()));
  StringRef Text = withoutByteOrderMark((*File)->getBuffer());
  if (Text.find_first_of("\\'") != StringRef::npos)
    refuse("the options file '" + Path + "' has a backslash or a single quote");
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Text, Strings, Tokens);
  add(Words(Tokens.begin(), Tokens.end()), Obstacle.empty() ? Depth : Deepest);
}

void NvccCommand::addVariable(const char *Name) {
  StringRef Text = getenv(Name);
  if (Text.find_first_of("\\'\"") != StringRef::npos)
    refuse(Twine(Name) + " has a backslash or a quote");
  SmallVector<StringRef> Tokens;
  SplitString(Text, Tokens);
  add(Words(Tokens.begin(), Tokens.end()), 0);
}

void NvccCommand::check(const NvccArgument &Argument) {
  if (Argument.isInput())
    return;
  const NvccOption *Option = Argument.Option;
  if (!Option &&
      !find({"forward-unknown-to-host-compiler", "forward-unknown-opts"}))
    refuse("'" + Argument.Value + "' is not a known option");
  else if (Option && Option->Handling == NvccOption::NeedsNvcc)
    refuse("'" + Argument.Spelling[0] + "' needs it");
  else if ((!Option || Option->Handling == NvccOption::Shell) &&
           Argument.Value.find_first_of("$`;&|<>()*?~#\n") != StringRef::npos)
    refuse("'" + Argument.Value + "' needs a shell");
}

NvccCommand::NvccCommand(ArrayRef<std::string> Given) {
  addVariable(FlagsBefore);
  add(Given, 0);
  addVariable(FlagsAfter);
  for (const NvccArgument &Argument : Arguments)
    check(Argument);
}

const NvccArgument *NvccCommand::find(ArrayRef<StringRef> Names) const {
  for (const NvccArgument &Argument : reverse(Arguments))
    if (Argument.isOneOf(Names))
      return &Argument;
  return nullptr;
}

std::string NvccCommand::valueOf(StringRef Name) const {
  const NvccArgument *Argument = find(Name);
  return Argument ? Argument->Value : "";
}

bool NvccCommand::isCUDASource(const NvccArgument &Argument) const {
  std::string Language = valueOf("x");
  return Argument.isInput() &&
         (Language.empty() ? sys::path::extension(Argument.Value) == ".cu"
                           : Language == "cu");
}

bool NvccCommand::compilesCUDA() const {
  auto MakesNoCode = [](const NvccArgument &A) {
    return A.Option && A.Option->Handling == NvccOption::NoCode;
  };
  return none_of(Arguments, MakesNoCode) &&
         any_of(Arguments, [&](auto &A) { return isCUDASource(A); });
}

const NvccArgument *NvccCommand::lastPhase() const {
  const NvccArgument *DeviceCode = find({"ptx", "cubin", "fatbin"});
  if (find({"device-link"}))
    return nullptr;
  return DeviceCode ? DeviceCode : find({"compile", "device-c", "device-w"});
}

Words nvccWithoutVariables(StringRef Nvcc) {
  if (!getenv(FlagsBefore) && !getenv(FlagsAfter))
    return {Nvcc.str()};
  return {"/usr/bin/env", "-u", FlagsBefore, "-u", FlagsAfter, Nvcc.str()};
}

} // namespace nvptx_passes
