// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each option is kept in a variable, so that it also reaches the copy of this
// tool that ccache starts.

#include "Settings.h"

#include "Measure/Tuning/TrialFolder.h"
#include "Measure/Tuning/TuningFile.h"
#include "Support/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr const char *StrictVariable = "NVCC_CLANG_STRICT",
                            *WarningsVariable = "NVCC_CLANG_WARNINGS",
                            *FilesVariable = "NVCC_CLANG_NVCC_FILES",
                            *PassesVariable = "NVCC_CLANG_PASSES",
                            *TuningVariable = "NVCC_CLANG_TUNING",
                            *ReportVariable = "NVCC_CLANG_REPORT",
                            *ClangVariable = "NVCC_CLANG_CLANG";

ArrayRef<LauncherOption> Settings::options() {
  static constexpr LauncherOption All[] = {
      {"--strict", StrictVariable, LauncherOption::Switch},
      {"--warnings", WarningsVariable, LauncherOption::Switch},
      {"--nvcc-files", FilesVariable, LauncherOption::List},
      {"--passes", PassesVariable, LauncherOption::Text},
      {"--tuning", TuningVariable, LauncherOption::Text},
      {"--report", ReportVariable, LauncherOption::Text},
      {"--clang", ClangVariable, LauncherOption::Text}};
  return All;
}

// The build tree has the usual folders, wherever they are to be installed.
static std::string ownPart(StringRef FromBin, StringRef Usual, StringRef Name) {
  std::string Self = ownPath();
  SmallString<128> Path;
  for (StringRef Folder : {Usual, FromBin}) {
    Path = (sys::path::parent_path(Self) + "/" + Folder + "/" + Name).str();
    if (sys::fs::exists(Path))
      break;
  }
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

// The plugin loads into clang of one major only.
static Expected<std::string> findClang() {
  if (StringRef Chosen = getenv(ClangVariable); !Chosen.empty()) {
    ErrorOr<std::string> Found = sys::findProgramByName(Chosen);
    if (!Found || !sys::fs::can_execute(*Found))
      return createStringError("--clang: cannot run '" + Chosen + "'");
    return *Found;
  }
  std::string Name = "clang-" + utostr(LLVM_VERSION_MAJOR), Self = ownPath();
  ErrorOr<std::string> Found =
      sys::findProgramByName(Name, {sys::path::parent_path(Self), LLVM_BIN});
  if (!Found)
    Found = sys::findProgramByName(Name);
  return Found ? *Found : Name;
}

Error Settings::readTuning() {
  std::optional<TrialFolder> Trial = TrialFolder::ofThisProcess();
  TuningPath = Trial ? Trial->tuningFile() : StringRef(getenv(TuningVariable));
  if (TuningPath.empty())
    return Error::success();
  Expected<TuningFile> File = TuningFile::read(TuningPath);
  if (!File)
    return File.takeError();
  for (const FileForNvcc &Entry : File->NvccFiles)
    TunedForNvcc.push_back(Entry.pathFrom(TuningPath));
  // Under kernel-tune, the plugin finds the file by itself.
  if (Trial || Setup.Pipeline.empty())
    return Error::success();
  Setup.Pipeline += ",ptx-tuning<file=";
  Setup.Pipeline += percentEncoded(TuningPath, [](char C) {
    return isAlnum(C) || StringRef("/._-").contains(C);
  });
  Setup.Pipeline += '>';
  return Error::success();
}

Expected<Settings> Settings::read() {
  Settings S;
  S.IsStrict = !StringRef(getenv(StrictVariable)).empty();
  S.Setup.Warns = !StringRef(getenv(WarningsVariable)).empty();
  S.Setup.Plugin = ownPart(LIB_FROM_BIN, "../lib", "NVPTXPasses.so");
  S.Setup.PtxasOnce = ownPart(".", ".", "ptxas-once");
  S.Setup.Dialect = ownPart(INCLUDE_FROM_BIN, "../include", "nvptx-passes");
  const char *Passes = getenv(PassesVariable);
  S.Setup.Pipeline = Passes ? Passes : "ptx-default";
  if (StringRef Path = S.Setup.Pipeline; Path.consume_front("@")) {
    auto File = readFile(Path);
    if (!File)
      return File.takeError();
    S.Setup.Pipeline = withoutByteOrderMark((*File)->getBuffer()).trim().str();
  }
  S.GivenPasses = S.Setup.Pipeline;
  S.ReportFolder = StringRef(getenv(ReportVariable));
  S.Setup.Reports = !S.ReportFolder.empty();
  if (Error E = findClang().moveInto(S.Setup.Clang))
    return E;
  for (StringRef Text : split(getenv(FilesVariable), ':')) {
    if (Text.empty())
      continue;
    Expected<GlobPattern> Pattern = GlobPattern::create(Text);
    if (!Pattern)
      return createStringError("--nvcc-files: '" + Text +
                               "': " + toString(Pattern.takeError()));
    S.Patterns.push_back(std::move(*Pattern));
  }
  if (Error E = S.readTuning())
    return E;
  return S;
}

Error Settings::checkPasses() const {
  if (GivenPasses == "ptx-default" || !missingPart().empty())
    return Error::success();
  Expected<FinishedProcess> Run = runProcess(
      {Setup.Clang, "-fpass-plugin=" + Setup.Plugin, "-mllvm",
       "-ptx-passes=" + GivenPasses, "--target=nvptx64-nvidia-cuda",
       "-march=sm_80", "-nogpulib", "-S", "-o-", "-xc", "/dev/null"});
  if (!Run)
    return Run.takeError();
  StringRef Fault = StringRef(Run->Output).split("error: -ptx-passes: ").second;
  return Fault.empty()
             ? Error::success()
             : createStringError("--passes: " + Fault.split('\n').first);
}

std::string Settings::missingPart() const {
  for (const std::string &Part :
       {Setup.Clang, Setup.Plugin, Setup.PtxasOnce, Setup.Dialect})
    if (!sys::fs::exists(Part))
      return "'" + Part + "' is not found";
  return "";
}

bool Settings::leavesToNvcc(StringRef Source) const {
  std::string Path = absolutePath(Source);
  // A pattern may begin at any folder.
  for (StringRef Tail = Path; !Tail.empty(); Tail = Tail.split('/').second)
    if (any_of(Patterns, [&](const GlobPattern &P) { return P.match(Tail); }))
      return true;
  return any_of(TunedForNvcc, [&](const std::string &File) {
    return sys::fs::equivalent(File, Source);
  });
}

Words Settings::inputs() const {
  Words Files{Setup.Clang, Setup.Plugin, Setup.PtxasOnce, TuningPath};
  erase_if(Files, [](auto &File) { return !sys::fs::exists(File); });
  return Files;
}

std::string Settings::text() const {
  return (Twine(IsStrict) + Twine(Setup.Warns) + "\n" + Setup.Pipeline + "\n" +
          StringRef(getenv(FilesVariable)))
      .str();
}

} // namespace nvptx_passes
