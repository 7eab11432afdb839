// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The parameters of one pass, as in `name<a;b=c>`, taken one by one.

#ifndef NVPTX_PASSES_COMPILER_PIPELINE_PARAMETERS_H
#define NVPTX_PASSES_COMPILER_PIPELINE_PARAMETERS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace nvptx_passes {

/// Each question takes what it asks for, and is remembered: finish() rejects
/// what is left, and says what could have been written.
class Parameters {
public:
  /// \p Text is what stands between the angle brackets.
  explicit Parameters(llvm::StringRef Text);

  bool flag(const llvm::Twine &Name);
  /// The position in \p Modes of the one that is given.
  std::optional<size_t> mode(llvm::ArrayRef<llvm::StringRef> Modes);
  /// The values of each `Key=VALUE`. \p Shape is "FILE" or the like.
  llvm::SmallVector<std::string, 1> values(llvm::StringRef Key,
                                           llvm::StringRef Shape);
  /// The last of them, or empty.
  std::string value(llvm::StringRef Key, llvm::StringRef Shape);
  /// \p Expected ends the error, as in "a version such as sm=60".
  std::optional<unsigned> number(llvm::StringRef Key, unsigned Least,
                                 unsigned Most, llvm::StringRef Expected);

  /// All that \p Matches accepts. \p Shapes stands for them in an error.
  llvm::SmallVector<llvm::StringRef> matching(bool (*Matches)(llvm::StringRef),
                                              llvm::StringRef Shapes);

  void fail(const llvm::Twine &Message);
  llvm::Error finish();

private:
  llvm::SmallVector<llvm::StringRef> Rest;
  llvm::SmallVector<std::string> Known;
  std::string Failure;
};

/// "; did you mean 'x'?" for the nearest of \p Known, or empty if none is near.
std::string didYouMean(llvm::StringRef Given,
                       llvm::ArrayRef<std::string> Known);

/// Writes as %XX each character that would end a parameter, and the reverse.
std::string escapeValue(llvm::StringRef Value);
std::string unescapeValue(llvm::StringRef Value);

} // namespace nvptx_passes

#endif
