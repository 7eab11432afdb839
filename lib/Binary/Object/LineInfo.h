// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What -lineinfo adds to a cubin:
//
//   .debug_line           for each kernel, the source line of each instruction
//   .debug_str            the names of the inlined functions, which that uses
//   .nv_debug_line_sass   for each kernel, the PTX line of each instruction
//   .nv_debug_ptx_txt     that PTX, with a zero at the end of each line
//
// Mercury code has its own two tables, and shares the other sections.

#ifndef NVPTX_PASSES_BINARY_OBJECT_LINEINFO_H
#define NVPTX_PASSES_BINARY_OBJECT_LINEINFO_H

#include "Binary/Object/DebugRecords.h"
#include "llvm/ADT/DenseMap.h"

namespace nvptx_passes {

class LineInfo {
public:
  /// Whether a section of this plain \p Kind is one of the four.
  static bool isKind(llvm::StringRef Kind);
  /// Assumes one unit of DWARF 2 in each table, and fails on anything else.
  static llvm::Expected<LineInfo> read(const Cubin &C);

  /// The files and lines of \p Kernel, equal in whatever cubin. The names of
  /// inlined functions are left out: they hold the name of the compiled file.
  std::string describe(unsigned Kernel) const;
  /// Keeps in \p Out what the kernels that are left in \p Symbols need. Of the
  /// PTX, all lines keep their numbers; a variable stays if it \p IsKept.
  void write(ElfImage &Out, Renumbering &Symbols,
             llvm::function_ref<bool(llvm::StringRef)> IsKept) const;

private:
  struct Table {
    llvm::StringRef Header;
    /// From the directory to the name. The first stands for none.
    std::vector<std::string> Files;
    /// A sequence each.
    DebugRecords Sequences;
    bool IsOfPTX;
  };

  static std::optional<Table> readTable(const Cubin &C, unsigned Section);

  std::vector<Table> Tables;
  /// For each kernel, its sequences of source lines: a table and an index.
  llvm::DenseMap<unsigned, llvm::SmallVector<std::pair<size_t, size_t>, 2>>
      SequencesOf;
  std::optional<unsigned> Names, Text;
};

} // namespace nvptx_passes

#endif
