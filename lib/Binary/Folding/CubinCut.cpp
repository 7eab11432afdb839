// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All that the cubin has for a kernel is written once for each name that it is
// to have, which may be none:
//
//   its symbols     the kernel, its private callees, its sections' own symbols
//   its sections    .text.NAME, .nv.info.NAME, .nv.constant0.NAME and so on
//   its records     in .nv.info, .nv.callgraph, .debug_frame and the line tables
//
//   1 .text.a  2 .text.b  3 .nv.info.b of 2  ->  1 .text.b  2 .nv.info.b of 1
//
// Where a kernel names a symbol or section of its own, each copy names its own
// copy. No instruction changes, so the slots of addresses keep their offsets.
//
// That is sound if every index in the file is renumbered. whyNotCuttable
// refuses any kind of section or attribute that might hide one, and the cut
// fails if an index that stays leads to what has gone.

#include "Binary/Folding/CubinCut.h"

#include "Binary/Folding/CubinImports.h"
#include "Binary/Folding/CubinTwins.h"
#include "Binary/Folding/CubinVariables.h"
#include "Binary/Object/CallGraph.h"
#include "Binary/Object/LineInfo.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

namespace {
struct Cutter {
  Expected<std::string> cut();
  void countCopies();
  Error writeModuleRecords();
  std::string renumbered(const CubinAttribute &Attribute, unsigned Copy);
  void writeSection(unsigned Index, unsigned Copy);
  void writeSymbols(unsigned Table);
  std::string nameOfCopy(StringRef Name, unsigned Symbol, unsigned Copy) const;

  const Cubin &C;
  const CubinSelection &Wanted;
  ElfImage Out = C.Elf;
  /// For each kernel of C.
  std::vector<SmallVector<const CutEntry *, 1>> Copies = {};
  std::vector<unsigned> SectionCounts = {};
  Renumbering Sections = Renumbering(), Symbols = Renumbering();
  std::string SectionNames = {'\0'}, SymbolNames = {'\0'};
  /// Where each name is in SymbolNames, which both tables of symbols use.
  StringMap<uint32_t> SymbolNameOffsets = {};
};
} // namespace

void Cutter::countCopies() {
  for (auto [Index, Section] : enumerate(Out.Sections)) {
    const ElfSection &Holder = Out.Sections[C.Elf.holderOf(Index)];
    bool IsEmptied =
        (holdsVariables(Holder) || holdsSlots(Holder)) &&
        (Holder.HasBytes ? Holder.Data.empty() : !Holder.Header.sh_size);
    SectionCounts.push_back(C.OwnerOf[Index] ? Copies[*C.OwnerOf[Index]].size()
                                             : !IsEmptied);
  }
  std::vector<unsigned> Counts;
  for (auto [Index, Symbol] : enumerate(C.Symbols)) {
    bool Goes =
        Wanted.Dropped[Index] ||
        (Wanted.Kernels.empty() && C.kindOf(Symbol.st_shndx) == ".debug_frame");
    Counts.push_back(Goes ? 0 : SectionCounts[Symbol.st_shndx]);
  }
  Symbols = Renumbering(Counts);
}

std::string Cutter::renumbered(const CubinAttribute &Attribute, unsigned Copy) {
  std::string Record = Attribute.Bytes.str();
  size_t At = CubinAttribute::PayloadOffset;
  for (size_t Left = Attribute.symbolCount().value_or(0); Left--;
       At += sizeof(uint32_t))
    writeAt<uint32_t>(Record, At,
                      Symbols.follow(readAt<uint32_t>(Record, At), Copy));
  return Record;
}

// ptxas notes it for the module when there is no kernel to note it for.
static StringRef versionOfMercury(const Cubin &C) {
  for (auto [Attributes, Owner] : zip_equal(C.AttributesOf, C.OwnerOf))
    for (const CubinAttribute &Attribute : Attributes)
      if (Owner && Attribute.Kind == CubinAttribute::MercuryVersion)
        return Attribute.Bytes;
  return "";
}

Error Cutter::writeModuleRecords() {
  for (auto [Index, Section] : enumerate(C.Elf.Sections)) {
    StringRef Kind = C.plainKindOf(Index);
    unsigned Target = Section.Header.sh_info;
    if (Kind == ".nv.info") {
      std::string Data;
      for (const CubinAttribute &One : C.AttributesOf[Index])
        for (unsigned Copy = 0;
             Copy !=
             (One.describesFunction() ? Symbols.copiesOf(One.symbol()) : 1);
             ++Copy)
          Data += renumbered(One, Copy);
      if (Wanted.Kernels.empty())
        Data += versionOfMercury(C);
      Out.setData(Index, std::move(Data));
    } else if (Kind == ".nv.callgraph") {
      Out.setData(Index, renumberedCalls(Section.Data, Symbols));
    } else if (Kind == ".debug_frame") {
      Expected<DebugRecords> Frames = readFrames(C, Index);
      if (!Frames)
        return Frames.takeError();
      writeFrames(*Frames, Out, Symbols);
    } else if (Section.isRelocations() && !C.OwnerOf[Index] &&
               !(Target < C.OwnerOf.size() &&
                 C.kindOf(Target).contains("debug_"))) {
      Out.setData(Index, Out.Sections[Index].withSymbols([&](uint32_t Old) {
        return Symbols.follow(Old);
      }));
    }
  }
  Expected<LineInfo> Lines = LineInfo::read(C);
  if (!Lines)
    return Lines.takeError();
  StringSet<> Gone;
  for (unsigned Symbol : Wanted.Dropped.set_bits())
    Gone.insert(C.symbolName(Symbol));
  Lines->write(Out, Symbols,
               [&](StringRef Name) { return !Gone.contains(Name); });

  // ptxas writes none of these that would be empty.
  for (auto [Index, Section] : enumerate(Out.Sections))
    if (Section.Data.empty() && !C.OwnerOf[Index] &&
        (Section.isRelocations() || C.plainKindOf(Index) == ".nv.info"))
      SectionCounts[Index] = 0;
  return Error::success();
}

void Cutter::writeSection(unsigned Index, unsigned Copy) {
  const ElfSection &Old = C.Elf.Sections[Index];
  unsigned Place = Sections.follow(Index, Copy);
  ElfSection &New = Out.Sections[Place];
  std::optional<unsigned> Owner = C.OwnerOf[Index];
  StringRef Kind = C.kindOf(Index);
  New.Header.sh_name =
      Kind.empty()
          ? 0
          : appendString(SectionNames,
                         Kind + (Owner ? Copies[*Owner][Copy]->Name : ""));
  // Code links to its symbol, and any other section to the one it is about.
  Elf64_Word &Link = New.Header.sh_info;
  if (Old.Header.sh_type == SHT_SYMTAB || Old.Header.sh_type == MercurySymbols)
    return writeSymbols(Index);
  if (Kind == ".text." || Kind == CapsuleKind)
    Link =
        (Link & ~CodeSymbolBits) | Symbols.follow(Link & CodeSymbolBits, Copy);
  else
    Link = Sections.follow(Link, Copy);
  if (!Owner)
    return;

  const CubinKernel &Kernel = C.Kernels[*Owner];
  if (Old.isRelocations()) {
    Out.setData(Place, Old.withSymbols([&](uint32_t Symbol) {
      return Symbols.follow(Symbol, Copy);
    }));
  } else if (Kind == CapsuleKind) {
    std::string Data = Old.Data.str();
    writeAt<uint32_t>(Data, 0, Sections.follow(Kernel.Sections[0], Copy));
    Out.setData(Place, std::move(Data));
  } else if (!C.AttributesOf[Index].empty()) {
    std::string Data;
    for (const CubinAttribute &Attribute : C.AttributesOf[Index])
      Data += renumbered(Attribute, Copy);
    Out.setData(Place, std::move(Data));
  } else if (Copy != 0 && canFoldSection(C, Kernel, Index)) {
    New.SharesWith = Sections.follow(Index);
  }
}

// Callees are private copies named "$kernel$callee". Any other name need only
// be unique.
std::string Cutter::nameOfCopy(StringRef Name, unsigned Symbol,
                               unsigned Copy) const {
  std::optional<unsigned> Owner = C.ownerOfSymbol(Symbol);
  const CutEntry *Entry = Owner ? Copies[*Owner][Copy] : nullptr;
  if (!Entry || Entry->Name == Entry->Kept || Name.empty())
    return Name.str();
  if (StringRef Kind = Name;
      Kind.consume_back(Entry->Kept) &&
      (Kind.empty() || C.Symbols[Symbol].getType() == STT_SECTION))
    return (Kind + Entry->Name).str();
  if (StringRef Callee = Name; Callee.consume_front("$") &&
                               Callee.consume_front(Entry->Kept) &&
                               Callee.consume_front("$"))
    return ("$" + Entry->Name + "$" + Entry->rename(Callee)).str();
  return (Name + "$" + Twine(Entry - Wanted.Kernels.data())).str();
}

void Cutter::writeSymbols(unsigned Table) {
  // In Out, the variables have their new offsets already.
  std::vector<Elf64_Sym> New,
      Old = readArray<Elf64_Sym>(Out.Sections[Sections.follow(Table)].Data);
  for (auto [Index, Model] : enumerate(Old))
    for (unsigned Copy = 0; Copy != Symbols.copiesOf(Index); ++Copy) {
      std::string Name = nameOfCopy(
          stringAt(C.Elf.Sections[C.SymbolNames].Data, Model.st_name), Index,
          Copy);
      uint32_t &Offset = SymbolNameOffsets[Name];
      if (!Offset && !Name.empty())
        Offset = appendString(SymbolNames, Name);
      Elf64_Sym &Symbol = New.emplace_back(Model);
      Symbol.st_name = Offset;
      Symbol.st_shndx = Sections.follow(Model.st_shndx, Copy);
    }
  Elf64_Word &Locals = Out.Sections[Sections.follow(Table)].Header.sh_info;
  Locals = Symbols.before(Locals);
  Out.setData(Sections.follow(Table), bytesOf(New));
}

Expected<std::string> Cutter::cut() {
  DenseMap<StringRef, unsigned> ByName;
  for (auto [Index, Kernel] : enumerate(C.Kernels))
    ByName[Kernel.Name] = Index;
  StringSet<> Taken;
  for (unsigned Symbol = 0; Symbol != C.Symbols.size(); ++Symbol)
    if (!C.ownerOfSymbol(Symbol) && !Wanted.Dropped[Symbol])
      Taken.insert(C.symbolName(Symbol));
  Copies.resize(C.Kernels.size());
  for (const CutEntry &Entry : Wanted.Kernels) {
    if (Entry.Name != Entry.Kept && Taken.contains(Entry.Name))
      return createStringError("a twin has the name of a variable");
    if (!ByName.contains(Entry.Kept))
      return createStringError("the cubin lacks kernel '" + Entry.Kept + "'");
    Copies[ByName[Entry.Kept]].push_back(&Entry);
  }

  if (Error E = dropVariables(C, Wanted, Out))
    return E;
  countCopies();
  if (Error E = writeModuleRecords())
    return E;
  Sections = Renumbering(SectionCounts);
  if (Sections.size() >= SHN_LORESERVE)
    return createStringError("the cubin would have too many sections");
  Out.renumberSections(Sections);
  if (unsigned Note = C.noteInFlags())
    Out.Header.e_flags = C.flags() | Sections.follow(Note) << Cubin::NoteShift;
  for (auto [Index, Count] : enumerate(SectionCounts))
    for (unsigned Copy = 0; Copy != Count; ++Copy)
      writeSection(Index, Copy);
  // Both are written anew, since names can outweigh the code.
  Out.setData(Sections.follow(C.SymbolNames), std::move(SymbolNames));
  Out.setData(Out.SectionNames, std::move(SectionNames));
  if (Sections.HasDangled || Symbols.HasDangled)
    return createStringError("the cubin still refers to what is cut from it");
  return Out.write();
}

Expected<std::string> withOnly(const Cubin &C, const CubinSelection &Wanted) {
  assert(Wanted.Dropped.size() == C.Symbols.size() && "a bit for each symbol");
  return Cutter{C, Wanted}.cut();
}

Expected<std::string> restoreTwins(StringRef CubinBytes,
                                   ArrayRef<CutEntry> Cut) {
  Expected<Cubin> C = Cubin::read(CubinBytes);
  if (!C)
    return C.takeError();
  if (std::string Why = whyNotCuttable(*C); !Why.empty())
    return createStringError(Why);
  CubinSelection All{{}, BitVector(C->Symbols.size())};
  for (const CubinKernel &Kernel : C->Kernels)
    All.Kernels.push_back({Kernel.Name, Kernel.Name, nullptr, nullptr});
  append_range(All.Kernels, Cut);
  return withOnly(*C, All);
}

} // namespace nvptx_passes
