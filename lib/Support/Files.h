// Reading inputs and writing outputs, with errors that name the file.

#ifndef NVPTX_PASSES_SUPPORT_FILES_H
#define NVPTX_PASSES_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace nvptx_passes {

/// Maps \p Path; "-" is standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path);

/// Writes \p Contents to an open file, and leaves it open.
std::error_code writeAll(int FD, llvm::StringRef Contents);

/// Replaces \p Path by \p Contents in one step: after any failure, a kill
/// included, it holds what it held before. "-" is standard output.
llvm::Error writeFileWhole(llvm::StringRef Path, llvm::StringRef Contents);

/// \p Text without a leading UTF-8 byte order mark.
inline llvm::StringRef withoutByteOrderMark(llvm::StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

} // namespace nvptx_passes

#endif
