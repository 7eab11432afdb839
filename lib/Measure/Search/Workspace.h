// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The folder that holds a search. It names no path of its own, so it can be
// copied to another machine.

#ifndef NVPTX_PASSES_MEASURE_SEARCH_WORKSPACE_H
#define NVPTX_PASSES_MEASURE_SEARCH_WORKSPACE_H

#include "Measure/Search/Search.h"

namespace nvptx_passes {

/// What the user has given for building and running. Each may be empty.
struct Commands {
  std::string Build, Run, Check;
  /// Files that a build makes and a run needs, which are kept for each build.
  std::vector<std::string> Products;
};

class Workspace {
public:
  /// Takes up the search in \p Path, or starts one if there is no such folder.
  /// It is then locked until this process ends. What \p Given says must be what
  /// that search was started with.
  static llvm::Expected<Workspace> open(llvm::StringRef Path,
                                        const Commands &Given);

  /// The search goes on from here after any interruption.
  llvm::Error save() const;
  llvm::Error remove() const;

  const std::string &path() const { return Path; }
  TrialFolder folderOf(size_t Index) const;
  std::string logFile(size_t Index, llvm::StringRef Command) const {
    return folderOf(Index).Path + "/" + Command.str() + ".log";
  }
  /// Empties the folder of a trial, and gives it \p Candidates.
  llvm::Error prepare(size_t Index, const TuningFile &Candidates) const;
  llvm::Error saveTimes(size_t Index) const;
  llvm::Error keepProducts(size_t Index) const;
  llvm::Error restoreProducts(size_t Index) const;

  std::vector<Trial> Trials;
  SearchOptions Search;
  /// The real path of the tuning file's folder, on the machine that compiles.
  std::string Home;
  /// Its result has been written.
  bool IsOver = false;

private:
  llvm::Error load();
  llvm::Error adopt(const Commands &Given);
  std::string stateFile() const { return Path + "/search.json"; }
  std::string timesFile(size_t Index) const;
  std::string keptFile(size_t Index, size_t Product) const;

  std::string Path;
  Commands Known;
};

} // namespace nvptx_passes

#endif
