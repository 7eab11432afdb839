// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes entries out of a PTX file, and makes a file of them.

#ifndef NVPTX_PASSES_BINARY_FOLDING_PTXCUT_H
#define NVPTX_PASSES_BINARY_FOLDING_PTXCUT_H

#include "Binary/Folding/PTXTwins.h"
#include "llvm/ADT/ArrayRef.h"

namespace nvptx_passes {

/// Why no entry can be taken out of \p M; empty if some may be.
llvm::StringRef whyNotCuttable(const PTXModule &M);

/// Why \p Entry would not work in another file that has copies of its
/// variables, or its own not without it; empty if both would.
llvm::StringRef tieOf(const PTXEntry &Entry);

/// What \p M says for all of its entries.
std::string describeSurroundings(const PTXModule &M);

/// \p M without \p Entries, and without what only they need. A variable goes
/// only if it \p MayGo.
std::string withoutEntries(const PTXModule &M,
                           llvm::ArrayRef<const PTXEntry *> Entries,
                           llvm::function_ref<bool(llvm::StringRef)> MayGo);

struct NamedEntry {
  const PTXEntry *Entry;
  llvm::StringRef Name;
};

/// A file of just \p Entries, which have no tie, each under its new name. One
/// may be there under several, unless it HasOuterShared.
std::string fileOfEntries(const PTXModule &M,
                          llvm::ArrayRef<NamedEntry> Entries);

} // namespace nvptx_passes

#endif
