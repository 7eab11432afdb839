// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A debug section of a cubin as a run of records, each about the function that
// its relocations name.

#ifndef NVPTX_PASSES_BINARY_OBJECT_DEBUGRECORDS_H
#define NVPTX_PASSES_BINARY_OBJECT_DEBUGRECORDS_H

#include "Binary/Object/Cubin.h"

namespace nvptx_passes {

struct DebugRecord {
  /// Points into the section.
  llvm::StringRef Bytes;
  /// Each with its table, and with an offset from the start of the record.
  llvm::SmallVector<std::pair<unsigned, llvm::ELF::Elf64_Rela>, 1> Relocations =
      {};

  /// How often it is to be there when the symbols are renumbered.
  unsigned copies(const Renumbering &Symbols) const;
};

struct DebugRecords {
  /// Gives each of the Records, which are in order, its relocations. Fails if
  /// one lies outside them, or points into the section.
  llvm::Error findRelocations(const Cubin &C);
  /// Sets the section to \p Header and the copies of each record, and its
  /// relocations to match. \p Encode gives a record for its new offset; no
  /// relocation may move within it.
  void write(ElfImage &Out, Renumbering &Symbols, std::string Header,
             llvm::function_ref<std::string(size_t Index, uint64_t Offset)>
                 Encode) const;

  unsigned Section;
  std::vector<DebugRecord> Records = {};
};

/// The unwinding records in \p Section, which debuggers and compute-sanitizer
/// read. Assumes 64-bit DWARF, in which each function has a common entry (CIE)
/// of its own and then its description (FDE); fails on anything else.
llvm::Expected<DebugRecords> readFrames(const Cubin &C, unsigned Section);
void writeFrames(const DebugRecords &Frames, ElfImage &Out,
                 Renumbering &Symbols);

} // namespace nvptx_passes

#endif
