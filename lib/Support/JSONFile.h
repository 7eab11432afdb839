// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the JSON files that have a format and a version.

#ifndef NVPTX_PASSES_SUPPORT_JSONFILE_H
#define NVPTX_PASSES_SUPPORT_JSONFILE_H

#include "llvm/Support/JSON.h"

namespace nvptx_passes {

struct JSONFormat {
  llvm::StringLiteral Name;
  int64_t Version;
  /// For errors, as in "a report of kernel-time".
  llvm::StringLiteral Description;
  /// The start of a path in errors, as in "report.builds[0]".
  llvm::StringLiteral Root;

  /// An indented file with the fields that \p Fill writes.
  std::string text(llvm::function_ref<void(llvm::json::OStream &)> Fill) const;
  /// Hands the fields of the file to \p Take. An error has the file and the
  /// place in it.
  llvm::Error
  read(llvm::StringRef Path,
       llvm::function_ref<bool(llvm::json::ObjectMapper &)> Take) const;
};

/// Reports \p Why at \p Place, and returns false.
inline bool reject(llvm::json::Path Place, llvm::StringLiteral Why) {
  Place.report(Why);
  return false;
}

/// A number that must fit in 32 bits.
struct SmallNumber {
  uint32_t Value = 0;
};
bool fromJSON(const llvm::json::Value &V, SmallNumber &Out,
              llvm::json::Path Place);
bool mapSmall(llvm::json::ObjectMapper &O, llvm::StringLiteral Key,
              uint32_t &Out);

/// Writes an array that has one object for each of \p Items.
template <class Range, class Writer>
void writeObjects(llvm::json::OStream &J, llvm::StringRef Key,
                  const Range &Items, Writer Write) {
  J.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      J.object([&] { Write(J, Item); });
  });
}

/// Writes an array of numbers or strings on one line.
template <class Range>
void writeRow(llvm::json::OStream &J, llvm::StringRef Key, const Range &Items) {
  J.attributeBegin(Key);
  J.rawValue([&](llvm::raw_ostream &OS) {
    OS << '[';
    llvm::interleaveComma(
        Items, OS, [&](const auto &Item) { OS << llvm::json::Value(Item); });
    OS << ']';
  });
  J.attributeEnd();
}

} // namespace nvptx_passes

#endif
