// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kernels of a cubin: which sections and symbols belong to each. NVIDIA
// does not document this; CubinLayout.h says which layouts it is known to hold
// for.

#ifndef NVPTX_PASSES_BINARY_OBJECT_CUBIN_H
#define NVPTX_PASSES_BINARY_OBJECT_CUBIN_H

#include "Arch/PTXTarget.h"
#include "Binary/Object/ElfImage.h"
#include "llvm/ADT/SmallVector.h"

namespace nvptx_passes {

/// One record of a .nv.info section.
struct CubinAttribute {
  uint8_t Kind;
  /// The whole record: format, kind, a 16-bit value or size, then any payload.
  llvm::StringRef Bytes;

  static constexpr unsigned PayloadOffset = 4;
  static constexpr uint8_t ParamBank = 0x0a, Externs = 0x0f, FrameSize = 0x11,
                           MinStackSize = 0x12, MaxStackSize = 0x23,
                           RegisterCount = 0x2f, MercuryVersion = 0x5f;

  /// The symbol that the payload begins with, for the kinds that have one.
  uint32_t symbol() const { return readAt<uint32_t>(Bytes, PayloadOffset); }
  bool hasSymbol() const {
    return holdsRange(Bytes, PayloadOffset, sizeof(uint32_t));
  }
  /// How many symbols the payload begins with; nothing for an unknown kind.
  std::optional<size_t> symbolCount() const;
  /// In the module's .nv.info: whether the record is about the function
  /// symbol().
  bool describesFunction() const;
};

/// The records of .nv.compat, which say what all kernels of a cubin together
/// ask of a GPU. Two of them vary with ordinary instructions, and so between
/// files.
struct CubinNeeds {
  static CubinNeeds read(llvm::StringRef Records);

  /// The highest of any kernel. Fewer GPUs may run a higher one.
  unsigned InstructionClass = 0;
  /// Without that, and without the hint that the code needs no new pass of the
  /// assembler for another GPU of its family.
  std::string Others;
};

struct CubinKernel {
  llvm::StringRef Name;
  unsigned Symbol = 0;
  /// Its code, then the others that exist for it alone, in the order of their
  /// names.
  llvm::SmallVector<unsigned, 6> Sections;
  /// Those defined in its sections, its private copies of callees included.
  llvm::SmallVector<unsigned, 6> Symbols;
  /// What the module's .nv.info says of these.
  llvm::SmallVector<CubinAttribute, 4> ModuleAttributes;
};

/// The sh_info of code has its kernel's symbol in these bits, and before sm_90
/// the register count above them.
constexpr uint32_t CodeSymbolBits = 0xffffff;

/// The kind of section that holds a kernel's Mercury code. It begins with the
/// index of the section of the machine code, which it draws on.
constexpr llvm::StringLiteral CapsuleKind = ".nv.capmerc.text.";

struct Cubin {
  static bool looksLike(llvm::StringRef Bytes);
  /// The result points into \p Bytes.
  static llvm::Expected<Cubin> read(llvm::StringRef Bytes);

  /// The top byte of newer e_flags is the index of a note; 0 if it is not.
  static constexpr unsigned NoteShift = 24;
  unsigned noteInFlags() const;
  /// Without that.
  uint32_t flags() const {
    return Elf.Header.e_flags ^ (noteInFlags() << NoteShift);
  }
  unsigned sm() const;
  /// Without a PTX version or a suffix.
  PTXTarget target() const { return {sm()}; }
  /// "a" for sm_90a, "f" for sm_100f, or empty.
  llvm::StringRef smSuffix() const;
  /// The SM that its PTX was written for; 0 if it does not say.
  unsigned virtualSM() const;
  bool isRelocatable() const { return Elf.Header.e_type == llvm::ELF::ET_REL; }
  llvm::StringRef symbolName(uint64_t Index) const;
  /// The index of the kernel whose sections define the symbol.
  std::optional<unsigned> ownerOfSymbol(uint64_t Index) const;
  const ElfSection &code(const CubinKernel &Kernel) const {
    return Elf.Sections[Kernel.Sections[0]];
  }
  /// The records of the module's .nv.info.
  llvm::ArrayRef<CubinAttribute> moduleAttributes() const;
  /// A section's name without its kernel's: ".nv.info." or ".text.".
  llvm::StringRef kindOf(unsigned Section) const;
  /// The same, without the ".nv.merc" of a Mercury section.
  llvm::StringRef plainKindOf(unsigned Section) const;

  ElfImage Elf;
  unsigned SymbolTable = 0, SymbolNames = 0;
  std::vector<llvm::ELF::Elf64_Sym> Symbols;
  std::vector<CubinKernel> Kernels;
  /// For each section, the index of the kernel that it belongs to.
  std::vector<std::optional<unsigned>> OwnerOf;
  /// For each section, its records if it is a .nv.info of the module or of a
  /// kernel.
  std::vector<std::vector<CubinAttribute>> AttributesOf;
};

} // namespace nvptx_passes

#endif
