// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shows names that come from files.

#ifndef NVPTX_PASSES_SUPPORT_NAMES_H
#define NVPTX_PASSES_SUPPORT_NAMES_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include <algorithm>

namespace nvptx_passes {

/// The demangler recurses, and its output can grow exponentially with its
/// input.
inline std::string readableName(llvm::StringRef Name) {
  constexpr size_t LongestDemangled = 4096;
  return Name.size() > LongestDemangled ? Name.str() : llvm::demangle(Name);
}

/// A name from a file must not drive the terminal.
inline std::string printable(std::string Text) {
  std::replace_if(
      Text.begin(), Text.end(),
      [](unsigned char C) { return C < ' ' || C == 0x7f; }, '?');
  return Text;
}

/// \p Text with %XX for each character that does not \p Stay, as a parameter of
/// a pass reads it.
inline std::string percentEncoded(llvm::StringRef Text, bool (*Stay)(char)) {
  std::string Result;
  for (char C : Text)
    Result +=
        Stay(C) ? std::string(1, C) : "%" + llvm::toHex(llvm::StringRef(&C, 1));
  return Result;
}

} // namespace nvptx_passes

#endif
