// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes JSON text from names that may be any bytes.

#ifndef NVPTX_PASSES_SUPPORT_JSONTEXT_H
#define NVPTX_PASSES_SUPPORT_JSONTEXT_H

#include "llvm/Support/JSON.h"

namespace nvptx_passes {

/// Symbol and file names may be any bytes; JSON strings may not.
inline std::string asUTF8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

/// An indented JSON object with the fields that \p Fill writes.
inline std::string
jsonText(llvm::function_ref<void(llvm::json::OStream &)> Fill) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  llvm::json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] { Fill(J); });
  OS << '\n';
  return Text;
}

} // namespace nvptx_passes

#endif
