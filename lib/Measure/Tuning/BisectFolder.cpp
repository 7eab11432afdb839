// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A file has a line for each step: the rewrite, a space and the symbol.

#include "Measure/Tuning/BisectFolder.h"

#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral AllowedFile = "/allowed",
                               StepsExtension = ".steps";

std::optional<BisectFolder> BisectFolder::ofThisProcess() {
  const char *Path = getenv(Variable);
  return Path && *Path ? std::optional(BisectFolder{Path}) : std::nullopt;
}

static std::string linesOf(ArrayRef<BisectStep> Steps) {
  std::string Text;
  for (const BisectStep &Step : Steps)
    Text += Step.Rewrite + ' ' + Step.Symbol + '\n';
  return Text;
}

static Expected<BisectSteps> stepsIn(const std::set<std::string> &Files) {
  BisectSteps Steps;
  std::set<std::string> Seen;
  for (const std::string &Name : Files) {
    auto File = readFile(Name);
    if (!File)
      return File.takeError();
    for (StringRef Line : split((*File)->getBuffer(), '\n'))
      if (auto [Rewrite, Symbol] = Line.split(' ');
          !Line.empty() && Seen.emplace(Line).second)
        Steps.push_back({Symbol.str(), Rewrite.str()});
  }
  return Steps;
}

Error BisectFolder::addSteps(ArrayRef<BisectStep> Steps) const {
  std::string Text = linesOf(Steps);
  return writeFileWhole(
      Path + "/" + utohexstr(xxh3_64bits(Text)) + StepsExtension.str(), Text);
}

Expected<BisectSteps> BisectFolder::allSteps() const {
  ErrorOr<std::set<std::string>> Files = filesIn(Path, StepsExtension);
  if (!Files)
    return createFileError(Path, Files.getError());
  return stepsIn(*Files);
}

Error BisectFolder::allow(ArrayRef<BisectStep> Steps) const {
  return writeFileWhole(Path + AllowedFile.str(), linesOf(Steps));
}

bool BisectFolder::isFirstBuild() const {
  return !sys::fs::exists(Path + AllowedFile);
}

Expected<BisectSteps> BisectFolder::allowedSteps() const {
  return stepsIn({Path + AllowedFile.str()});
}

} // namespace nvptx_passes
