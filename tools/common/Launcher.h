// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The command line of a tool that runs another command.

#ifndef NVPTX_PASSES_TOOLS_COMMON_LAUNCHER_H
#define NVPTX_PASSES_TOOLS_COMMON_LAUNCHER_H

#include "Support/Files.h"
#include "Support/Process.h"
#include "common/Tool.h"

namespace nvptx_passes {

inline void appendToVariable(const char *Name, char Separator,
                             llvm::StringRef Value) {
  llvm::StringRef Old = getenv(Name);
  setenv(
      Name,
      (Old.empty() ? Value.str() : Old.str() + Separator + Value.str()).c_str(),
      /*overwrite=*/1);
}

/// An option that sets an environment variable.
struct LauncherOption {
  const char *Name, *Variable;
  /// A List has colons between its items, and grows with each use.
  enum { Switch, Text, List } Kind;

  /// False if \p Word is not this option.
  bool take(llvm::StringRef Word) const {
    if (!Variable || !Word.consume_front(Name) ||
        (Kind == Switch ? !Word.empty() : !Word.consume_front("=")))
      return false;
    if (Kind == List)
      appendToVariable(Variable, ':', Word);
    else
      setenv(Variable, Kind == Text ? Word.str().c_str() : "1",
             /*overwrite=*/1);
    return true;
  }
};

/// Its own options come first, and all from the first other word on is the
/// command. A launcher passes its options to its stand-ins in the environment.
class Launcher : public Tool {
public:
  /// Without a \p QuietVariable, it has no --quiet.
  Launcher(Tool Which, const char *ExplainVariable,
           const char *QuietVariable = nullptr)
      : Tool(Which), ExplainVariable(ExplainVariable),
        QuietVariable(QuietVariable) {}

  /// Takes the options off \p Words; an exit code if that is all there is to
  /// do.
  std::optional<int>
  takeOptions(std::vector<std::string> &Words, llvm::StringRef Help,
              llvm::ArrayRef<LauncherOption> More = {}) const {
    std::vector<LauncherOption> All = More;
    All.push_back({"--explain", ExplainVariable, LauncherOption::Switch});
    All.push_back({"--quiet", QuietVariable, LauncherOption::Switch});
    for (; !Words.empty() && Words[0][0] == '-'; Words.erase(Words.begin())) {
      if (Words[0] == "--help" || Words[0] == "-h")
        return exitCode(writeFileWhole("-", Help));
      if (Words[0] == "--version") {
        printVersion(llvm::outs());
        return ExitSuccess;
      }
      if (llvm::none_of(All,
                        [&](auto &Option) { return Option.take(Words[0]); }))
        return misuse("unknown option '" + Words[0] + "'");
    }
    if (Words.empty())
      return misuse("no command");
    return std::nullopt;
  }

  bool explains() const { return isSet(ExplainVariable); }
  bool isQuiet() const { return isSet(QuietVariable); }
  void explain(const llvm::Twine &Line) const {
    if (explains())
      llvm::WithColor::note(llvm::errs(), Name) << Line << '\n';
  }
  void summarize(llvm::StringRef Line) const {
    if (!Line.empty() && !isQuiet())
      llvm::errs() << Name << ": " << Line << '\n';
  }

  /// Returns only if \p Command cannot be run.
  int become(llvm::ArrayRef<std::string> Command) const {
    return exitCode(becomeProcess(Command));
  }

private:
  static bool isSet(const char *Variable) {
    const char *Value = getenv(Variable);
    return Value && *Value;
  }

  const char *ExplainVariable, *QuietVariable;
};

} // namespace nvptx_passes

#endif
