// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shows names that come from files.

#ifndef NVPTX_PASSES_SUPPORT_NAMES_H
#define NVPTX_PASSES_SUPPORT_NAMES_H

#include "llvm/ADT/StringRef.h"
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

} // namespace nvptx_passes

#endif
