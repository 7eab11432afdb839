// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads an ELF file with every range checked, and lays it out anew.

#include "Binary/Object/ElfImage.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

static constexpr uint64_t MaxAlignment = 1 << 16, MaxCodeAlignment = 1024;

std::vector<Elf64_Rela> ElfSection::relocations() const {
  if (Header.sh_type != SHT_REL)
    return readArray<Elf64_Rela>(Data);
  std::vector<Elf64_Rela> Result;
  for (Elf64_Rel Entry : readArray<Elf64_Rel>(Data))
    Result.push_back({Entry.r_offset, Entry.r_info, 0});
  return Result;
}

std::string ElfSection::encode(ArrayRef<Elf64_Rela> Relocations) const {
  assert(isRelocations() && "the section holds something else");
  std::string Bytes;
  for (Elf64_Rela Entry : Relocations)
    if (Header.sh_type != SHT_REL)
      appendBytes(Bytes, Entry);
    else
      appendBytes(Bytes, Elf64_Rel{Entry.r_offset, Entry.r_info});
  return Bytes;
}

std::string
ElfSection::withSymbols(function_ref<uint32_t(uint32_t)> Map) const {
  std::vector<Elf64_Rela> Entries = relocations();
  for (Elf64_Rela &Entry : Entries)
    Entry.setSymbol(Map(Entry.getSymbol()));
  return encode(Entries);
}

static bool isUnstored(const Elf64_Ehdr &File, const Elf64_Shdr &Section) {
  // Until it is linked, a cubin has a type for each kind of memory.
  constexpr Elf64_Word Global = SHT_LOPROC + 0x7, Local = SHT_LOPROC + 0x9,
                       Shared = SHT_LOPROC + 0xa,
                       ReservedShared = SHT_LOPROC + 0x15;
  return Section.sh_type == SHT_NOBITS || Section.sh_type == SHT_NULL ||
         (File.e_machine == EM_CUDA &&
          is_contained({Global, Local, Shared, ReservedShared},
                       Section.sh_type));
}

Expected<ElfImage> ElfImage::read(StringRef Bytes) {
  if (Bytes.size() < sizeof(Elf64_Ehdr))
    return damaged("the ELF header is cut short");
  ElfImage Image;
  const Elf64_Ehdr &Header = Image.Header = readAt<Elf64_Ehdr>(Bytes, 0);
  if (!Header.checkMagic() || Header.getFileClass() != ELFCLASS64 ||
      Header.getDataEncoding() != ELFDATA2LSB)
    return damaged("not a 64-bit little-endian ELF file");

  // Section 0 holds the counts that do not fit the header.
  auto Zero = readAt<Elf64_Shdr>(Bytes, Header.e_shoff);
  uint64_t Count = !Header.e_shoff  ? 0
                   : Header.e_shnum ? Header.e_shnum
                                    : Zero.sh_size;
  Image.SectionNames =
      Header.e_shstrndx == SHN_XINDEX ? Zero.sh_link : Header.e_shstrndx;
  if (Count == 0 || Count > Bytes.size() ||
      Header.e_shentsize != sizeof(Elf64_Shdr) ||
      !holdsRange(Bytes, Header.e_shoff, Count * sizeof(Elf64_Shdr)) ||
      Image.SectionNames >= Count)
    return damaged("the ELF section table is missing, damaged or cut short");
  uint64_t SegmentBytes = Header.e_phnum * sizeof(Elf64_Phdr);
  if (Header.e_phnum && (Header.e_phentsize != sizeof(Elf64_Phdr) ||
                         !holdsRange(Bytes, Header.e_phoff, SegmentBytes)))
    return damaged("the ELF program headers are damaged or cut short");
  Image.Segments =
      readArray<Elf64_Phdr>(Bytes.substr(Header.e_phoff, SegmentBytes));

  DenseMap<std::pair<uint64_t, uint64_t>, unsigned> FirstAt;
  for (const Elf64_Shdr &Entry : readArray<Elf64_Shdr>(
           Bytes.substr(Header.e_shoff, Count * sizeof(Elf64_Shdr)))) {
    unsigned Index = Image.Sections.size();
    ElfSection &Section = Image.Sections.emplace_back();
    Section.Header = Entry;
    Section.HasBytes = !isUnstored(Header, Entry);
    if (!Section.HasBytes || Entry.sh_size == 0)
      continue;
    if (!holdsRange(Bytes, Entry.sh_offset, Entry.sh_size))
      return damaged("ELF section " + Twine(Index) +
                     " runs past the end of the file");
    Section.Data = Bytes.substr(Entry.sh_offset, Entry.sh_size);
    if (Entry.sh_type == SHT_SYMTAB_SHNDX)
      Image.ExtendedIndices = Section.Data;
    if (auto [First, IsNew] =
            FirstAt.try_emplace({Entry.sh_offset, Entry.sh_size}, Index);
        !IsNew)
      Section.SharesWith = First->second;
  }
  StringRef Names = Image.Sections[Image.SectionNames].Data;
  for (ElfSection &Section : Image.Sections)
    Section.Name = stringAt(Names, Section.Header.sh_name);
  Image.SectionsRead = Count;
  Image.BytesRead = Bytes.size();
  return Image;
}

void ElfImage::setData(unsigned Index, std::string Data) {
  assert(Index < Sections.size() && "no such section");
  Sections[Index].Data =
      *Edited.emplace_back(std::make_shared<std::string>(std::move(Data)));
  Sections[Index].SharesWith.reset();
}

std::optional<unsigned> ElfImage::find(StringRef Name) const {
  for (auto [Index, Section] : enumerate(Sections))
    if (Section.Name == Name)
      return Index;
  return std::nullopt;
}

StringRef ElfImage::dataOf(StringRef Name) const {
  std::optional<unsigned> Index = find(Name);
  return Index ? Sections[*Index].Data : "";
}

std::optional<unsigned> ElfImage::findType(unsigned Type) const {
  for (auto [Index, Section] : enumerate(Sections))
    if (Section.Header.sh_type == Type)
      return Index;
  return std::nullopt;
}

unsigned ElfImage::holderOf(unsigned Index) const {
  while (Sections[Index].SharesWith)
    Index = *Sections[Index].SharesWith;
  return Index;
}

unsigned ElfImage::sectionOf(const Elf64_Sym &Symbol, size_t Index) const {
  unsigned Section = Symbol.st_shndx < SHN_LORESERVE ? Symbol.st_shndx : 0;
  if (Symbol.st_shndx == SHN_XINDEX)
    Section = readAt<uint32_t>(ExtendedIndices, sizeof(uint32_t) * Index);
  return Section < Sections.size() ? Section : 0;
}

unsigned ElfImage::addSection(StringRef Name, Elf64_Shdr Entry,
                              std::string Data) {
  std::string Names = Sections[SectionNames].Data.str();
  Entry.sh_name = appendString(Names, Name);
  Entry.sh_offset = BytesRead;
  setData(SectionNames, std::move(Names));
  Sections.push_back(
      {Entry, stringAt(Sections[SectionNames].Data, Entry.sh_name), "", {}});
  setData(Sections.size() - 1, std::move(Data));
  return Sections.size() - 1;
}

// Both are as read.
static bool isInside(const Elf64_Phdr &Segment, const ElfSection &Section) {
  const Elf64_Shdr &Old = Section.Header;
  uint64_t End = Old.sh_offset + (Section.HasBytes ? Old.sh_size : 0);
  return (Old.sh_flags & SHF_ALLOC) && Old.sh_offset >= Segment.p_offset &&
         End <= Segment.p_offset + Segment.p_filesz &&
         (Section.HasBytes ? !Section.Data.empty() && !Section.SharesWith
                           : (Segment.p_flags & PF_W) != 0);
}

bool ElfImage::holdsSegmentTable(const Elf64_Phdr &Segment) const {
  return Segment.p_offset == Header.e_phoff && Segment.p_filesz;
}

void ElfImage::fitSegments() {
  erase_if(Segments, [&](const Elf64_Phdr &Segment) {
    return !holdsSegmentTable(Segment) &&
           none_of(Sections, [&](const ElfSection &Section) {
             return isInside(Segment, Section);
           });
  });
  Header.e_phnum = Segments.size();
  for (Elf64_Phdr &Segment : Segments) {
    if (holdsSegmentTable(Segment))
      Segment.p_filesz = Segments.size() * sizeof(Elf64_Phdr);
    uint64_t Unstored = 0;
    for (const ElfSection &Section : Sections)
      if (!Section.HasBytes && isInside(Segment, Section))
        Unstored = alignTo(Unstored,
                           std::max<uint64_t>(Section.Header.sh_addralign, 1)) +
                   Section.Header.sh_size;
    Segment.p_memsz = Segment.p_filesz + Unstored;
  }
}

void ElfImage::renumberSections(Renumbering &New) {
  assert(Sections.size() == SectionsRead && New.size() < SHN_LORESERVE &&
         "sections were added, or must be counted in section 0");
  std::vector<ElfSection> Kept;
  // Who holds the bytes of each copy of an old holder now.
  DenseMap<std::pair<unsigned, unsigned>, unsigned> Holders;
  for (auto [Index, Section] : enumerate(Sections))
    for (unsigned Copy = 0; Copy != New.copiesOf(Index); ++Copy) {
      auto [Holder, IsFirst] = Holders.try_emplace(
          {Section.SharesWith.value_or(Index), Copy}, Kept.size());
      ElfSection &Own = Kept.emplace_back(Section);
      Own.SharesWith = IsFirst ? std::nullopt : std::optional(Holder->second);
      Own.Header.sh_link = New.follow(Own.Header.sh_link);
      if (Copy != 0 || Section.SharesWith)
        BytesRead += Own.Data.size() + MaxCodeAlignment;
    }
  Sections = std::move(Kept);
  Header.e_shstrndx = SectionNames = New.follow(SectionNames);
  Header.e_shnum = SectionsRead = Sections.size();
  fitSegments();
}

// Segment is as read; Placed has the new section headers.
static void moveSegment(Elf64_Phdr &Segment, ArrayRef<ElfSection> Sections,
                        ArrayRef<Elf64_Shdr> Placed) {
  uint64_t Begin = UINT64_MAX, End = 0,
           Unstored = Segment.p_memsz - Segment.p_filesz;
  for (auto [Index, Section] : enumerate(Sections)) {
    if (!isInside(Segment, Section))
      continue;
    Begin = std::min<uint64_t>(Begin, Placed[Index].sh_offset);
    End =
        std::max<uint64_t>(End, Placed[Index].sh_offset + Section.Data.size());
  }
  Segment.p_offset = End ? Begin : 0;
  Segment.p_filesz = End ? End - Begin : 0;
  Segment.p_memsz = Segment.p_filesz + Unstored;
}

Expected<std::string> ElfImage::write() const {
  assert(Sections.size() >= SectionsRead && "a section was removed");
  if (Sections.size() != SectionsRead && Sections.size() >= SHN_LORESERVE)
    return createStringError("too many sections");
  auto Order = to_vector(seq<unsigned>(1, Sections.size()));
  sort(Order, [&](unsigned A, unsigned B) {
    // An empty section at an offset lies before the one that has bytes there.
    return std::tuple(Sections[A].Header.sh_offset, !Sections[A].Data.empty(),
                      A) < std::tuple(Sections[B].Header.sh_offset,
                                      !Sections[B].Data.empty(), B);
  });

  std::string Out(sizeof(Elf64_Ehdr), '\0');
  auto Align = [&](uint64_t To) {
    Out.resize(alignTo(Out.size(), std::max<uint64_t>(To, 1)));
  };
  std::vector<Elf64_Shdr> Placed;
  Placed.reserve(Sections.size());
  for (const ElfSection &Section : Sections)
    Placed.push_back(Section.Header);
  // Sections that overlap in a damaged file could otherwise fill the memory.
  uint64_t Limit = 2 * BytesRead + MaxAlignment;
  for (auto [Index, Section] : enumerate(Sections))
    if (Index >= SectionsRead || Section.Data.size() != Section.Header.sh_size)
      Limit += Section.Data.size() + MaxCodeAlignment;

  for (unsigned Index : Order) {
    const ElfSection &Section = Sections[Index];
    if (Section.Header.sh_addralign > MaxAlignment || Out.size() > Limit)
      return createStringError(
          "the ELF sections overlap or are aligned beyond reason");
    if (Section.SharesWith)
      continue;
    Align(Section.Header.sh_addralign);
    Placed[Index].sh_offset = Out.size();
    if (Section.HasBytes)
      Placed[Index].sh_size = Section.Data.size();
    Out += Section.Data;
  }
  for (unsigned Index : Order) {
    Placed[Index].sh_offset = Placed[holderOf(Index)].sh_offset;
    Placed[Index].sh_size = Placed[holderOf(Index)].sh_size;
  }

  Elf64_Ehdr NewHeader = Header;
  Align(8);
  NewHeader.e_shoff = Out.size();
  if (Sections.size() != SectionsRead)
    NewHeader.e_shnum = Sections.size();
  Out += bytesOf(Placed);
  if (!Segments.empty())
    NewHeader.e_phoff = Out.size();
  for (Elf64_Phdr Segment : Segments) {
    if (holdsSegmentTable(Segment))
      Segment.p_offset = NewHeader.e_phoff;
    else
      moveSegment(Segment, Sections, Placed);
    appendBytes(Out, Segment);
  }
  writeAt(Out, 0, NewHeader);
  return Out;
}

} // namespace nvptx_passes
