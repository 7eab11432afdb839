// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A 64-bit ELF file as editable sections. LLVM's ELFFile cannot write, and
// refuses the symbol table links that ptxas 12.2 writes.

#ifndef NVPTX_PASSES_BINARY_OBJECT_ELFIMAGE_H
#define NVPTX_PASSES_BINARY_OBJECT_ELFIMAGE_H

#include "Binary/Object/Bytes.h"
#include "Binary/Object/Renumbering.h"
#include "llvm/BinaryFormat/ELF.h"
#include <memory>
#include <optional>

namespace nvptx_passes {

/// From sm_100 on, a cubin has its code in a second encoding, called Mercury,
/// with tables of its own.
constexpr unsigned MercuryRelocations = llvm::ELF::SHT_LOPROC + 0x82,
                   MercurySymbols = llvm::ELF::SHT_LOPROC + 0x85;

struct ElfSection {
  /// As read; ElfImage::write computes the offset and size anew.
  llvm::ELF::Elf64_Shdr Header;
  llvm::StringRef Name, Data;
  /// Another section whose bytes this one uses, in place of its own.
  std::optional<unsigned> SharesWith;
  /// False if it only reserves memory, which in a cubin more types than
  /// SHT_NOBITS do.
  bool HasBytes = true;

  bool isRelocations() const {
    return Header.sh_type == llvm::ELF::SHT_REL ||
           Header.sh_type == llvm::ELF::SHT_RELA ||
           Header.sh_type == MercuryRelocations;
  }
  /// With zero addends if the section has none.
  std::vector<llvm::ELF::Elf64_Rela> relocations() const;
  std::string encode(llvm::ArrayRef<llvm::ELF::Elf64_Rela> Relocations) const;
  /// Its relocations, encoded, with the symbol that \p Map gives for each old
  /// one.
  std::string withSymbols(llvm::function_ref<uint32_t(uint32_t)> Map) const;
};

class ElfImage {
public:
  /// The result points into \p Bytes.
  static llvm::Expected<ElfImage> read(llvm::StringRef Bytes);

  /// Lays the sections out in the order of their old offsets, and moves each
  /// segment with the sections that were in it.
  llvm::Expected<std::string> write() const;

  void setData(unsigned Index, std::string Data);
  /// Adds a section at the end, and returns its index.
  unsigned addSection(llvm::StringRef Name, llvm::ELF::Elf64_Shdr Header,
                      std::string Data);
  /// Drops and repeats sections as \p New says, and removes the segments that
  /// are left empty. sh_info and symbols are the caller's to renumber.
  void renumberSections(Renumbering &New);
  std::optional<unsigned> find(llvm::StringRef Name) const;
  /// Empty if there is no such section.
  llvm::StringRef dataOf(llvm::StringRef Name) const;
  /// The first section of this \p Type.
  std::optional<unsigned> findType(unsigned Type) const;
  /// The section that stores the bytes of section \p Index.
  unsigned holderOf(unsigned Index) const;
  /// The section that \p Symbol, at \p Index in its table, is in; or 0.
  unsigned sectionOf(const llvm::ELF::Elf64_Sym &Symbol, size_t Index) const;

  llvm::ELF::Elf64_Ehdr Header;
  std::vector<ElfSection> Sections;
  std::vector<llvm::ELF::Elf64_Phdr> Segments;
  unsigned SectionNames = 0;

private:
  bool holdsSegmentTable(const llvm::ELF::Elf64_Phdr &Segment) const;
  void fitSegments();

  /// The section numbers that do not fit their symbols.
  llvm::StringRef ExtendedIndices;
  size_t SectionsRead = 0;
  uint64_t BytesRead = 0;
  std::vector<std::shared_ptr<std::string>> Edited;
};

} // namespace nvptx_passes

#endif
