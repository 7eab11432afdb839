// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes the names out of each function and variable of a PTX file, so that two
// that differ only in names and spacing have equal text:
//
//   .entry a(.param .u32 n) { .reg .b32 r; ld.param.u32 r, [n]; call f; }
//   .entry   (.param .u32  ) { .reg .b32  ; ld.param.u32 L1, [L0]; call U0; }

#ifndef NVPTX_PASSES_BINARY_FOLDING_PTXFORMS_H
#define NVPTX_PASSES_BINARY_FOLDING_PTXFORMS_H

#include "Binary/PTX/Module.h"
#include "llvm/ADT/StringSet.h"

namespace nvptx_passes {

struct PTXForm {
  /// Its statements, with a number for each name. Equal texts have one address.
  /// Where a name may matter, the text has it, and so equals no other.
  llvm::StringRef Text;
  /// The items that it names, in the order of their numbers.
  llvm::SmallVector<const PTXItem *, 2> Uses;
  /// The items that name it.
  llvm::SmallVector<const PTXItem *, 1> Users;
  /// How many names it declares for the module.
  uint32_t DeclaredNames = 0;
  /// Something names it other than to call it.
  bool IsAddressTaken = false;
  /// Its body declares a shared variable.
  bool DeclaresShared = false;
  /// Text has its name, which is unique only within its file.
  bool IsKnownByName = false;
  /// It may reach __constant__ data through a pointer, without a name.
  bool UsesConstantSpace = false;
  /// Its size without comments and white space.
  size_t TokenBytes = 0;
};

class PTXForms {
public:
  explicit PTXForms(const PTXModule &M);

  const PTXForm &operator[](const PTXItem *Item) const {
    return Forms[Item - First];
  }

  /// The variables in constant memory.
  std::vector<const PTXItem *> Constants;

private:
  const PTXItem *First;
  std::vector<PTXForm> Forms;
  llvm::StringSet<> Texts;
};

} // namespace nvptx_passes

#endif
