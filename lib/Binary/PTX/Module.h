// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The top level of a PTX file: its functions and variables, as spans of text.

#ifndef NVPTX_PASSES_BINARY_PTX_MODULE_H
#define NVPTX_PASSES_BINARY_PTX_MODULE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace nvptx_passes {

struct PTXItem {
  enum KindT {
    Entry,
    Function,
    SharedVariable,
    GlobalVariable,
    ConstantVariable,
    /// In another state space, such as `.tex`.
    OtherVariable,
    /// A `.file` or a `.section`.
    DebugInfo,
    Other
  } Kind = Other;
  /// The first, if it declares several.
  llvm::StringRef Name;
  /// From its first token to its last.
  llvm::StringRef Text;
  /// From `{` to `}`; empty in a declaration.
  llvm::StringRef Body;
  bool IsExtern = false;

  /// All before the body of a definition.
  llvm::StringRef head() const {
    return Text.drop_back(Text.end() - Body.begin());
  }
};

inline bool isSizedShared(const PTXItem *Item) {
  return Item->Kind == PTXItem::SharedVariable && !Item->IsExtern;
}

/// Whether it is one that outlasts a launch.
inline bool isVariable(const PTXItem *Item) {
  return Item->Kind == PTXItem::GlobalVariable ||
         Item->Kind == PTXItem::ConstantVariable;
}

struct PTXModule {
  /// Whether \p Text begins as PTX does, with `.version`.
  static bool looksLike(llvm::StringRef Text);
  /// The result points into \p Text. Errors give the line.
  static llvm::Expected<PTXModule> read(llvm::StringRef Text);

  /// The definition of \p Name if there is one, else its declaration, else
  /// null.
  const PTXItem *find(llvm::StringRef Name) const {
    auto It = ByName.find(Name);
    return It == ByName.end() ? nullptr : &Items[It->second];
  }

  llvm::StringRef Text;
  llvm::StringRef Target;    ///< "sm_90a".
  bool HasDebugInfo = false; ///< Line info included.
  /// The quoted path for the number of each `.file`.
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> Files;
  std::vector<PTXItem> Items;
  llvm::DenseMap<llvm::StringRef, size_t> ByName;
};

} // namespace nvptx_passes

#endif
