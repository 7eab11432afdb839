// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reading inputs and writing outputs, with errors that name the file.

#ifndef NVPTX_PASSES_SUPPORT_FILES_H
#define NVPTX_PASSES_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>
#include <set>
#include <vector>

namespace nvptx_passes {

/// Maps \p Path; "-" is standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path);

/// Writes \p Contents to an open file, and leaves it open.
std::error_code writeAll(int FD, llvm::StringRef Contents);

/// The open file of this process that \p Path stands for, as /dev/stdout does.
std::optional<int> descriptorNamedBy(llvm::StringRef Path);

/// \p Path from the root, without dots. An empty one stays empty.
std::string absolutePath(llvm::StringRef Path);

/// The paths in \p Folder that have this \p Ending.
llvm::ErrorOr<std::set<std::string>> filesIn(llvm::StringRef Folder,
                                             llvm::StringRef Ending);

/// The few that an error quotes; none if \p Log cannot be read.
std::vector<std::string> lastLinesOf(llvm::StringRef Log);

/// A new hidden name in \p Folder; the file is not made.
std::string temporaryPathIn(llvm::StringRef Folder);

/// Replaces \p Path by \p Contents in one step: after any failure, a kill
/// included, it holds what it held before. It keeps its mode, and a symbolic
/// link is followed. A device, a pipe or an open file such as /dev/stdout is
/// written to, not replaced; "-" is standard output.
llvm::Error writeFileWhole(llvm::StringRef Path, llvm::StringRef Contents);

/// \p Text without a leading UTF-8 byte order mark.
inline llvm::StringRef withoutByteOrderMark(llvm::StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

} // namespace nvptx_passes

#endif
