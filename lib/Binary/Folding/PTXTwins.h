// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the entries of a PTX file that are equal apart from names.

#ifndef NVPTX_PASSES_BINARY_FOLDING_PTXTWINS_H
#define NVPTX_PASSES_BINARY_FOLDING_PTXTWINS_H

#include "Binary/PTX/Module.h"
#include <memory>

namespace nvptx_passes {

/// An entry and all that it reaches.
struct PTXClosure {
  /// Equal for twins: all of it, without the names of what is interchangeable.
  std::string Form;
  /// The start of the Form, which lacks the names of the Variables too.
  llvm::StringRef portableForm() const {
    return llvm::StringRef(Form).take_front(PortableBytes);
  }
  size_t PortableBytes = 0;
  /// The functions and shared variables. The lists of twins correspond by
  /// position.
  std::vector<const PTXItem *> Reached;
  /// In the order of use. If it reads constant memory, it counts as using all
  /// variables there, as its machine code does.
  std::vector<const PTXItem *> Variables, DriverFunctions;
  /// Why it would not work in another file that has copies of those.
  llvm::StringRef Tie;
  /// It reaches code that was not followed, so Variables is not the whole list.
  bool MayUseAnyVariable = false;
  /// It reaches a shared variable of fixed size that is not its own.
  bool HasCommonShared = false;
  /// A copy of its text would have shared variables in common with it.
  bool HasOuterShared = false;
};

struct PTXEntry {
  const PTXItem *Item;
  std::shared_ptr<const PTXClosure> Closure;
  /// The length of its tokens: its size without comments and white space.
  size_t TokenBytes = 0;
  /// Something else in the file names it.
  bool IsReferenced = false;
};

/// Every entry that \p M defines. With \p OnlyCandidates, those that can have
/// no twin in \p M are left out, which is quicker.
std::vector<PTXEntry> describeEntries(const PTXModule &M, bool OnlyCandidates);

/// An entry that need not be assembled, since \p Kept is its twin.
struct CutEntry {
  llvm::StringRef Name, Kept;
  /// Without these, the callees keep their names.
  std::shared_ptr<const PTXClosure> Closure, KeptClosure;

  /// What stands in this entry for \p NameInKept.
  llvm::StringRef rename(llvm::StringRef NameInKept) const;
};

struct ReducedPTX {
  /// Without the cut entries; every other line keeps its number.
  std::string Text;
  std::vector<CutEntry> Cut;
};

/// Text is empty if nothing was cut.
ReducedPTX cutTwins(const PTXModule &M);

} // namespace nvptx_passes

#endif
