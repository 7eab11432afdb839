// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// search.json lists the trials. Each has a numbered folder with its tuning
// file, the plugin's facts, its logs, and its times as kernel-time stores them.

#include "Measure/Search/Workspace.h"

#include "Support/Files.h"
#include "Support/JSONFile.h"
#include "Support/JSONText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>

using namespace llvm;

namespace nvptx_passes {

static constexpr JSONFormat Format{"kernel-tune-search", 1,
                                   "a search of kernel-tune", "search"};
static constexpr StringLiteral Purposes[] = {"record",       "explore",
                                             "other-values", "confirm",
                                             "nvcc",         "baseline",
                                             "restore"},
                               Stages[] = {"planned", "built", "done",
                                           "rejected"};
static constexpr std::pair<StringLiteral, std::string Commands::*>
    CommandKeys[] = {{"build", &Commands::Build},
                     {"run", &Commands::Run},
                     {"check", &Commands::Check}};

static Error atFile(const Twine &Path, std::error_code EC) {
  return EC ? createFileError(Path, EC) : Error::success();
}

TrialFolder Workspace::folderOf(size_t Index) const {
  return {Path + "/" + utostr(Index + 1)};
}

std::string Workspace::timesFile(size_t Index) const {
  return folderOf(Index).Path + "/times.json";
}

std::string Workspace::keptFile(size_t Index, size_t Product) const {
  return folderOf(Index).Path + "/kept-" + utostr(Product + 1);
}

static void writeTrial(json::OStream &J, const Trial &T) {
  J.attribute("purpose", Purposes[unsigned(T.For)]);
  J.attribute("stage", Stages[unsigned(T.Reached)]);
  J.attribute("seconds", T.Seconds);
  J.attribute("failure", asUTF8(T.Failure));
  writeRow(J, "culprits", map_range(T.Culprits, asUTF8));
  J.attributeObject("choices", [&] {
    for (const auto &[Kernel, Choice] : T.Choices)
      writeRow(J, asUTF8(Kernel), Choice);
  });
}

Error Workspace::save() const {
  return writeFileWhole(stateFile(), Format.text([&](json::OStream &J) {
    for (auto [Key, Command] : CommandKeys)
      J.attribute(Key, asUTF8(Known.*Command));
    writeRow(J, "keep", map_range(Known.Products, asUTF8));
    J.attribute("builds", Search.Builds);
    J.attribute("kernels", Search.HotKernels);
    J.attribute("specialize", Search.Specialize);
    J.attribute("assume_block", Search.AssumeBlock);
    J.attribute("home", asUTF8(Home));
    J.attribute("over", IsOver);
    writeObjects(J, "trials", Trials, writeTrial);
  }));
}

static bool fromJSON(const json::Value &V, Trial &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  std::string For, Reached;
  std::map<std::string, std::vector<std::string>> Choices;
  if (!O || !O.map("purpose", For) || !O.map("stage", Reached) ||
      !O.map("seconds", Out.Seconds) || !O.map("failure", Out.Failure) ||
      !O.map("culprits", Out.Culprits) || !O.map("choices", Choices))
    return false;
  if (!is_contained(Purposes, For) || !is_contained(Stages, Reached))
    return reject(P, "unknown purpose or stage");
  Out.For = Purpose(find(Purposes, For) - Purposes);
  Out.Reached = Stage(find(Stages, Reached) - Stages);
  for (const auto &[Kernel, Words] : Choices)
    Out.Choices[Kernel].insert(Words.begin(), Words.end());
  return true;
}

Error Workspace::load() {
  if (Error E = Format.read(stateFile(), [&](json::ObjectMapper &O) {
        auto Read = [&](auto Row) {
          return O.map(Row.first, Known.*Row.second);
        };
        return all_of(CommandKeys, Read) && O.map("keep", Known.Products) &&
               mapSmall(O, "builds", Search.Builds) &&
               mapSmall(O, "kernels", Search.HotKernels) &&
               O.map("specialize", Search.Specialize) &&
               O.map("assume_block", Search.AssumeBlock) &&
               O.mapOptional("home", Home) && O.map("over", IsOver) &&
               O.map("trials", Trials);
      }))
    return E;
  for (auto [Index, T] : enumerate(Trials)) {
    if (Index == 0 ? T.For != Purpose::Record || T.Reached == Stage::Rejected
                   : Trials[0].Reached != Stage::Done)
      return createFileError(
          stateFile(),
          createStringError("the search does not begin with a recording"));
    if (T.Reached != Stage::Done || T.For == Purpose::Restore)
      continue;
    if (Error E = folderOf(Index).readFacts().moveInto(T.Facts))
      return E;
    Expected<TimeReport> Report = TimeReport::read(timesFile(Index));
    if (!Report)
      return Report.takeError();
    T.Times = std::move(Report->Builds[0]);
  }
  return Error::success();
}

// Until the workload is recorded, the user may still be mending a command.
Error Workspace::adopt(const Commands &Given) {
  bool IsSettled = !Trials.empty() && Trials[0].isFinished();
  auto Refuse = [&](StringRef Option) {
    return createStringError("the search in '" + Path + "' has another --" +
                             Option + "; remove that folder to start again");
  };
  for (auto [Key, Command] : CommandKeys) {
    bool IsGiven = !(Key == "build" ? Given.Build : Given.Run).empty();
    if (IsGiven && IsSettled && Known.*Command != asUTF8(Given.*Command))
      return Refuse(Key);
    if (IsGiven)
      Known.*Command = asUTF8(Given.*Command);
  }
  if (Given.Products.empty() || Given.Products == Known.Products)
    return Error::success();
  if (IsSettled && !Known.Products.empty())
    return Refuse("keep");
  Known.Products = Given.Products;
  for (Trial &T : Trials)
    if (T.Reached == Stage::Built)
      T.Reached = Stage::Planned;
  return Error::success();
}

Expected<Workspace> Workspace::open(StringRef Path, const Commands &Given) {
  // A build may change its folder.
  SmallString<128> Absolute = Path;
  if (Error E = atFile(Path, sys::fs::make_absolute(Absolute)))
    return E;
  Workspace W;
  W.Path = Absolute.str();
  std::error_code EC;
  if (sys::fs::exists(W.stateFile())) {
    if (Error E = W.load())
      return E;
  } else if (sys::fs::directory_iterator(Path, EC) !=
             sys::fs::directory_iterator()) {
    return createStringError("'" + Path + "' holds other files, and no search");
  } else if (Given.Build.empty()) {
    return createStringError("'" + Path +
                             "' holds no search; start one with --build");
  } else if (Error E = atFile(Path, sys::fs::create_directory(Path))) {
    return E;
  }
  // The descriptor stays open on purpose.
  if (int FD = ::open(W.Path.c_str(), O_RDONLY | O_CLOEXEC);
      flock(FD, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return createStringError("another kernel-tune is at work in '" + Path +
                             "'");
  if (W.IsOver)
    return createStringError("the search in '" + Path +
                             "' is over; remove that folder to start again");
  if (Error E = W.adopt(Given))
    return E;
  if (Error E = W.save())
    return E;
  return W;
}

Error Workspace::remove() const {
  return atFile(Path,
                sys::fs::remove_directories(Path, /*IgnoreErrors=*/false));
}

Error Workspace::prepare(size_t Index, const TuningFile &Candidates) const {
  TrialFolder Folder = folderOf(Index);
  if (sys::fs::exists(Folder.Path))
    if (Error E = atFile(Folder.Path, sys::fs::remove_directories(
                                          Folder.Path, /*IgnoreErrors=*/false)))
      return E;
  if (Error E = atFile(Folder.Path,
                       sys::fs::create_directories(Folder.factsFolder())))
    return E;
  return writeFileWhole(Folder.tuningFile(), Candidates.toJSON());
}

Error Workspace::saveTimes(size_t Index) const {
  return writeFileWhole(
      timesFile(Index),
      TimeReport{"trial " + utostr(Index + 1), {Trials[Index].Times}}.toJSON());
}

static Error copyFile(const std::string &From, const std::string &To) {
  auto Contents = readFile(From);
  if (!Contents)
    return Contents.takeError();
  if (StringRef Folder = sys::path::parent_path(To); !Folder.empty())
    if (Error E = atFile(Folder, sys::fs::create_directories(Folder)))
      return E;
  if (Error E = writeFileWhole(To, (*Contents)->getBuffer()))
    return E;
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(From);
  return atFile(To,
                Mode ? sys::fs::setPermissions(To, *Mode) : Mode.getError());
}

Error Workspace::keepProducts(size_t Index) const {
  for (auto [Number, Product] : enumerate(Known.Products))
    if (Error E = copyFile(Product, keptFile(Index, Number)))
      return E;
  return Error::success();
}

Error Workspace::restoreProducts(size_t Index) const {
  if (Known.Products.empty() || !sys::fs::exists(keptFile(Index, 0)))
    return createStringError("the search in '" + Path +
                             "' has kept no files to run; give --build too");
  for (auto [Number, Product] : enumerate(Known.Products))
    if (Error E = copyFile(keptFile(Index, Number), Product))
      return E;
  return Error::success();
}

} // namespace nvptx_passes
