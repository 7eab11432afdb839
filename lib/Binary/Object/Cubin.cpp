// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds a cubin's target, its kernels and what belongs to each.

#include "Binary/Object/Cubin.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

bool CubinAttribute::describesFunction() const {
  return Bytes.size() == 12 &&
         is_contained({FrameSize, MinStackSize, MaxStackSize, RegisterCount},
                      Kind);
}

std::optional<size_t> CubinAttribute::symbolCount() const {
  // Sizes, limits, versions, parameters and offsets of instructions.
  static constexpr uint8_t WithoutSymbols[] = {
      0x05, 0x10, 0x17, 0x1c, 0x1d, 0x1e, 0x25, 0x27, 0x28, 0x29, 0x2d,
      0x2e, 0x31, 0x32, 0x34, 0x36, 0x37, 0x39, 0x3d, 0x3f, 0x40, 0x42,
      0x44, 0x45, 0x46, 0x47, 0x4f, 0x55, 0x57, 0x59, 0x5a};
  if (Bytes.size() == PayloadOffset || is_contained(WithoutSymbols, Kind))
    return 0;
  if (Kind == Externs)
    return (Bytes.size() - PayloadOffset) / sizeof(uint32_t);
  if ((Kind == ParamBank && hasSymbol()) || describesFunction())
    return 1;
  return std::nullopt;
}

// False if the last runs past the end.
static bool readAttributes(StringRef Bytes,
                           std::vector<CubinAttribute> &Attributes) {
  constexpr char SizedFormat = 4;
  while (!Bytes.empty()) {
    size_t Size = CubinAttribute::PayloadOffset +
                  (Bytes[0] == SizedFormat ? readAt<uint16_t>(Bytes, 2) : 0);
    if (Size > Bytes.size())
      return false;
    Attributes.push_back(
        {static_cast<uint8_t>(Bytes[1]), Bytes.take_front(Size)});
    Bytes = Bytes.drop_front(Size);
  }
  return true;
}

CubinNeeds CubinNeeds::read(StringRef Records) {
  constexpr uint8_t InstructionClass = 0x02, CanFastPathFinalize = 0x0b;
  std::vector<CubinAttribute> Attributes;
  if (!readAttributes(Records, Attributes))
    return {0, Records.str()};
  CubinNeeds Needs;
  for (const CubinAttribute &One : Attributes)
    if (One.Kind == InstructionClass)
      Needs.InstructionClass = readAt<uint16_t>(One.Bytes, 2);
    else if (One.Kind != CanFastPathFinalize)
      Needs.Others += One.Bytes;
  return Needs;
}

bool Cubin::looksLike(StringRef Bytes) {
  return Bytes.starts_with(ElfMagic) &&
         readAt<uint16_t>(Bytes, offsetof(Elf64_Ehdr, e_machine)) == EM_CUDA;
}

// LLVM 20 has no names for this ABI and its flags, and gives the name
// EF_CUDA_ACCELERATORS to another bit than later majors do.
static bool hasMovedFlags(const Elf64_Ehdr &Header) {
  constexpr unsigned FirstSuchABI = 8;
  return Header.e_ident[EI_ABIVERSION] >= FirstSuchABI;
}

unsigned Cubin::noteInFlags() const {
  return hasMovedFlags(Elf.Header) ? Elf.Header.e_flags >> NoteShift : 0;
}

unsigned Cubin::sm() const {
  return (Elf.Header.e_flags >> (hasMovedFlags(Elf.Header) ? 8 : 0)) &
         EF_CUDA_SM;
}

unsigned Cubin::virtualSM() const {
  if (!hasMovedFlags(Elf.Header))
    return (Elf.Header.e_flags >> 16) & EF_CUDA_SM;
  // After the header of the note, its owner's name and its version.
  constexpr size_t Field = 26;
  return readAt<uint16_t>(noteInFlags() < Elf.Sections.size()
                              ? Elf.Sections[noteInFlags()].Data
                              : "",
                          Field);
}

StringRef Cubin::smSuffix() const {
  // CUDA 12 says "a" by a flag, and CUDA 13 by an attribute.
  if (Elf.Header.e_flags & (hasMovedFlags(Elf.Header) ? 0x8 : 0x800))
    return "a";
  constexpr uint8_t ArchSpecific = 0x09;
  if (std::vector<CubinAttribute> Attributes;
      readAttributes(Elf.dataOf(".nv.compat"), Attributes))
    for (const CubinAttribute &Attribute : Attributes)
      if (Attribute.Kind == ArchSpecific && Attribute.Bytes[2] != 0)
        return "a";
  // Only the record of the assembler's command line says "f".
  return Elf.dataOf(".note.nv.tkinfo")
                 .contains("-arch sm_" + std::to_string(sm()) + "f")
             ? "f"
             : "";
}

StringRef Cubin::symbolName(uint64_t Index) const {
  return Index < Symbols.size()
             ? stringAt(Elf.Sections[SymbolNames].Data, Symbols[Index].st_name)
             : "";
}

std::optional<unsigned> Cubin::ownerOfSymbol(uint64_t Index) const {
  return Index < Symbols.size() ? OwnerOf[Elf.sectionOf(Symbols[Index], Index)]
                                : std::nullopt;
}

StringRef Cubin::kindOf(unsigned Section) const {
  assert(Section < OwnerOf.size() && "not a section that was read");
  return Elf.Sections[Section].Name.drop_back(
      OwnerOf[Section] ? Kernels[*OwnerOf[Section]].Name.size() : 0);
}

StringRef Cubin::plainKindOf(unsigned Section) const {
  StringRef Kind = kindOf(Section);
  Kind.consume_front(".nv.merc");
  return Kind;
}

ArrayRef<CubinAttribute> Cubin::moduleAttributes() const {
  std::optional<unsigned> Info = Elf.find(".nv.info");
  return Info ? ArrayRef(AttributesOf[*Info]) : ArrayRef<CubinAttribute>();
}

static void findKernels(Cubin &C) {
  constexpr uint8_t IsEntry = 0x10;
  DenseMap<StringRef, unsigned> ByName;
  for (auto [Index, Symbol] : enumerate(C.Symbols)) {
    if (Symbol.getType() != STT_FUNC || !(Symbol.st_other & IsEntry))
      continue;
    unsigned Code = C.Elf.sectionOf(Symbol, Index);
    StringRef Name = C.Elf.Sections[Code].Name;
    if (!Code || !Name.consume_front(".text.") || Name != C.symbolName(Index) ||
        !ByName.try_emplace(Name, C.Kernels.size()).second)
      continue;
    C.OwnerOf[Code] = C.Kernels.size();
    C.Kernels.push_back({Name, static_cast<unsigned>(Index), {Code}, {}, {}});
  }

  // PTX names have no dots. The name alone could be chance, as with a kernel
  // called "init", so the section must also link to another.
  for (auto [Index, Section] : enumerate(C.Elf.Sections)) {
    auto Owner = ByName.find(Section.Name.rsplit('.').second);
    if (Owner == ByName.end() || C.OwnerOf[Index] ||
        Section.Header.sh_info == 0 ||
        is_contained<unsigned>({SHT_SYMTAB, MercurySymbols, SHT_NOTE},
                               Section.Header.sh_type) ||
        (Section.isRelocations() &&
         Section.Header.sh_info < C.Elf.Sections.size() &&
         C.Elf.Sections[Section.Header.sh_info].Header.sh_info == 0))
      continue;
    C.OwnerOf[Index] = Owner->second;
    C.Kernels[Owner->second].Sections.push_back(Index);
  }
  for (CubinKernel &Kernel : C.Kernels)
    sort(drop_begin(Kernel.Sections), [&](unsigned A, unsigned B) {
      return std::pair(C.kindOf(A), A) < std::pair(C.kindOf(B), B);
    });
}

Expected<Cubin> Cubin::read(StringRef Bytes) {
  Cubin C;
  if (Error E = ElfImage::read(Bytes).moveInto(C.Elf))
    return E;
  std::optional<unsigned> Table = C.Elf.findType(SHT_SYMTAB);
  if (C.Elf.Header.e_machine != EM_CUDA || !Table ||
      C.Elf.Sections[*Table].Header.sh_link >= C.Elf.Sections.size())
    return createStringError("not a cubin with a symbol table");
  C.SymbolTable = *Table;
  C.SymbolNames = C.Elf.Sections[*Table].Header.sh_link;
  C.Symbols = readArray<Elf64_Sym>(C.Elf.Sections[*Table].Data);
  C.OwnerOf.resize(C.Elf.Sections.size());
  C.AttributesOf.resize(C.Elf.Sections.size());
  findKernels(C);
  for (auto [Index, Section] : enumerate(C.Elf.Sections))
    if (is_contained({".nv.info", ".nv.info."}, C.plainKindOf(Index)) &&
        !readAttributes(Section.Data, C.AttributesOf[Index]))
      return damaged("an attribute runs past the end of section '" +
                     Section.Name + "'");

  for (size_t Index = 0; Index != C.Symbols.size(); ++Index)
    if (std::optional<unsigned> Owner = C.ownerOfSymbol(Index))
      C.Kernels[*Owner].Symbols.push_back(Index);
  for (const CubinAttribute &Attribute : C.moduleAttributes())
    if (std::optional<unsigned> Owner = C.ownerOfSymbol(Attribute.symbol());
        Owner && Attribute.describesFunction())
      C.Kernels[*Owner].ModuleAttributes.push_back(Attribute);
  return C;
}

} // namespace nvptx_passes
