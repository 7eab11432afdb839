// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a kernel takes from its module, in the same terms for cubins and PTX.

#ifndef NVPTX_PASSES_BINARY_FOLDING_IMPORTS_H
#define NVPTX_PASSES_BINARY_FOLDING_IMPORTS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace nvptx_passes {

/// Whether the driver supplies the function \p Name. These keep their state in
/// the context, and work alike from every module.
inline bool isDriverFunction(llvm::StringRef Name) {
  return llvm::is_contained({"vprintf", "__assertfail", "malloc", "free"},
                            Name);
}

/// Whether nvcc or clang gives \p Name to a table whose address the program
/// never sees: of the math library, of a switch, or the first value of a local
/// array.
inline bool isCompilersTable(llvm::StringRef Name) {
  return Name.starts_with("__cudart_") || Name.starts_with("__const_$_") ||
         Name.starts_with("switch_$_table_$_");
}

/// Whether they give it to a string. nvcc's "__unnamed_1" may also be a
/// temporary, so the value must be looked at too.
inline bool mayNameString(llvm::StringRef Name) {
  static constexpr llvm::StringLiteral Prefixes[] = {
      "$str$",       "_$_str_$_",       "__unnamed_",
      "__func___$_", "__FUNCTION___$_", "__PRETTY_FUNCTION___$_"};
  llvm::StringRef Stem = Name.rtrim("0123456789");
  return Stem == "$str" || Stem == "_$_str" ||
         llvm::any_of(Prefixes, [&](llvm::StringRef Prefix) {
           return Name.starts_with(Prefix);
         });
}

/// Reasons for a kernel to stay in its file, which both forms of code can give.
namespace ties {
constexpr llvm::StringLiteral
    AddressTaken = "its file has its address",
    Pointers = "it uses a variable that holds an address, or is managed",
    IndirectCalls = "its file has indirect calls";
} // namespace ties

} // namespace nvptx_passes

#endif
