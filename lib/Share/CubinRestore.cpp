// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// New sections and symbols are appended, so every index in the file stays
// right.

#include "Share/CubinRestore.h"

#include "Object/DebugFrames.h"
#include "Share/CubinLayout.h"
#include "Share/CubinTwins.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {
namespace {

class Restorer {
public:
  explicit Restorer(const Cubin &C)
      : C(C), Out(C.Elf), Symbols(C.Symbols),
        SectionNames(C.Elf.Sections[C.Elf.SectionNames].Data),
        SymbolNames(C.Elf.Sections[C.SymbolNames].Data) {}
  Expected<std::string> restore(ArrayRef<CutEntry> Cut);

private:
  using Edge = std::array<int32_t, 2>;

  Error checkModuleSections();
  Error clone(const CubinKernel &Kernel, const CutEntry &Entry);
  Error cloneSection(const CubinKernel &Kernel, unsigned Index, StringRef Name);
  unsigned symbolFor(unsigned Old) const {
    return Old < Symbols.size() && NewSymbols.contains(Old)
               ? NewSymbols.lookup(Old)
               : Old;
  }

  const Cubin &C;
  ElfImage Out;
  std::vector<Elf64_Sym> Symbols;
  std::string SectionNames, SymbolNames, ModuleInfo;
  DebugFrames Frames;
  /// The edges of .nv.callgraph that start at each symbol, and the new edges to
  /// put after each old one.
  std::vector<Edge> Edges;
  DenseMap<int64_t, SmallVector<unsigned>> EdgesFrom;
  DenseMap<unsigned, std::vector<Edge>> AddedEdges;
  /// For the kernel being cloned.
  DenseMap<unsigned, unsigned> NewSections, NewSymbols;
};

} // namespace

static uint32_t appendName(std::string &Table, const Twine &Name) {
  uint32_t Offset = Table.size();
  Table += Name.str() + '\0';
  return Offset;
}

// Callees are private copies named "$kernel$callee".
static std::string cloneName(StringRef Name, const CutEntry &Entry,
                             unsigned Serial) {
  if (Name == Entry.Kept)
    return Entry.Name.str();
  if (StringRef Callee = Name; Callee.consume_front("$") &&
                               Callee.consume_front(Entry.Kept) &&
                               Callee.consume_front("$"))
    return ("$" + Entry.Name + "$" + Entry.rename(Callee)).str();
  return Name.empty() ? "" : (Name + "$" + Twine(Serial)).str();
}

Error Restorer::cloneSection(const CubinKernel &Kernel, unsigned Index,
                             StringRef Name) {
  constexpr uint32_t SymbolBits = 0xffffff;
  ElfSection Section = C.Elf.Sections[Index];
  Elf64_Shdr &Header = Section.Header;
  Header.sh_name = appendName(SectionNames, C.kindOf(Index) + Name);
  if (Index == Kernel.Sections[0])
    Header.sh_info =
        (Header.sh_info & ~SymbolBits) | symbolFor(Header.sh_info & SymbolBits);
  else if (is_contained(Kernel.Sections, Header.sh_info))
    Header.sh_info = NewSections.lookup(Header.sh_info);
  else
    return createStringError("section '" + Section.Name +
                             "' links outside its kernel");
  if (canShareSection(C, Kernel, Index))
    Section.SharesWith = Index;
  Out.Sections.push_back(Section);

  if (Section.isRelocations()) {
    std::vector<Elf64_Rela> Entries = Section.relocations();
    for (Elf64_Rela &Entry : Entries)
      Entry.setSymbol(symbolFor(Entry.getSymbol()));
    Out.setData(Out.Sections.size() - 1, Section.encode(Entries));
  } else if (C.kindOf(Index) == ".nv.info.") {
    auto Attributes = readAttributes(Section.Data);
    if (!Attributes)
      return Attributes.takeError();
    std::string Data = Section.Data.str();
    for (const CubinAttribute &Attribute : *Attributes)
      if (Attribute.Kind == CubinAttribute::ParamBank &&
          Attribute.Bytes.size() >= 8)
        writeAt<uint32_t>(Data,
                          Attribute.Bytes.data() - Section.Data.data() +
                              CubinAttribute::PayloadOffset,
                          symbolFor(Attribute.symbol()));
    Out.setData(Out.Sections.size() - 1, std::move(Data));
  }
  return Error::success();
}

Error Restorer::clone(const CubinKernel &Kernel, const CutEntry &Entry) {
  NewSections.clear();
  NewSymbols.clear();
  for (auto [Position, Index] : enumerate(Kernel.Sections))
    NewSections[Index] = Out.Sections.size() + Position;

  for (unsigned Index : Kernel.Symbols) {
    Elf64_Sym Symbol = C.Symbols[Index];
    if (!NewSections.contains(Symbol.st_shndx))
      return createStringError("too many sections");
    Symbol.st_name =
        appendName(SymbolNames,
                   Symbol.getType() == STT_SECTION
                       ? (C.kindOf(Symbol.st_shndx) + Entry.Name).str()
                       : cloneName(C.symbolName(Index), Entry, Symbols.size()));
    Symbol.st_shndx = NewSections.lookup(Symbol.st_shndx);
    NewSymbols[Index] = Symbols.size();
    Symbols.push_back(Symbol);
  }
  for (unsigned Index : Kernel.Sections)
    if (Error E = cloneSection(Kernel, Index, Entry.Name))
      return E;

  for (const CubinAttribute &Attribute : Kernel.ModuleAttributes) {
    size_t At = ModuleInfo.size() + CubinAttribute::PayloadOffset;
    ModuleInfo += Attribute.Bytes;
    writeAt<uint32_t>(ModuleInfo, At, symbolFor(Attribute.symbol()));
  }
  for (unsigned Index : Kernel.Symbols)
    for (unsigned Position : EdgesFrom.lookup(Index)) {
      auto [From, To] = Edges[Position];
      AddedEdges[Position].push_back(
          {int32_t(symbolFor(From)), To > 0 ? int32_t(symbolFor(To)) : To});
    }
  Frames.clone(Kernel.Symbols, NewSymbols);
  return Error::success();
}

// Whatever else mentions a kernel would have to mention its twin too.
Error Restorer::checkModuleSections() {
  for (auto [Index, Section] : enumerate(C.Elf.Sections)) {
    if (C.OwnerOf[Index])
      continue;
    if (Section.Name == ".nv.info") {
      ModuleInfo = Section.Data;
      auto Attributes = readAttributes(Section.Data);
      if (!Attributes)
        return Attributes.takeError();
      for (const CubinAttribute &Attribute : *Attributes)
        if (!Attribute.describesFunction() &&
            Attribute.Bytes.size() > CubinAttribute::PayloadOffset)
          return createStringError("unknown attribute " +
                                   Twine(unsigned(Attribute.Kind)) +
                                   " in .nv.info");
    } else if (Section.Name == ".nv.callgraph") {
      Edges = readArray<Edge>(Section.Data);
      // Lists of other records, about indirect calls, follow the second marker.
      bool InCalls = true;
      for (auto [Position, Call] : enumerate(Edges)) {
        InCalls &= Call[0] != 0 || Call[1] == -1;
        if (Call[0] != 0 && !InCalls)
          return createStringError("the cubin has indirect calls");
        EdgesFrom[Call[0]].push_back(Position);
      }
    } else if (Section.Name == ".nv.prototype" && !Section.Data.empty()) {
      return createStringError("the cubin has indirect calls");
    }
  }
  return Error::success();
}

Expected<std::string> Restorer::restore(ArrayRef<CutEntry> Cut) {
  if (std::string Why = whyNotRestorable(C); !Why.empty())
    return createStringError(Why);
  if (C.SymbolNames == C.Elf.SectionNames)
    return createStringError("the cubin has one table for all names");
  if (Error E = joinErrors(checkModuleSections(), Frames.read(C)))
    return E;

  DenseMap<StringRef, const CubinKernel *> ByName;
  for (const CubinKernel &Kernel : C.Kernels)
    ByName[Kernel.Name] = &Kernel;
  for (const CutEntry &Entry : Cut) {
    if (!ByName.contains(Entry.Kept))
      return createStringError("the cubin lacks kernel '" + Entry.Kept + "'");
    if (Error E = clone(*ByName[Entry.Kept], Entry))
      return E;
  }

  if (std::optional<unsigned> Info = C.Elf.find(".nv.info"))
    Out.setData(*Info, ModuleInfo);
  if (std::optional<unsigned> Graph = C.Elf.find(".nv.callgraph")) {
    std::string Data;
    for (auto [Position, Call] : enumerate(Edges)) {
      appendBytes(Data, Call);
      Data += bytesOf(AddedEdges.lookup(Position));
    }
    Out.setData(*Graph, std::move(Data));
  }
  Frames.write(Out);
  Out.setData(C.SymbolTable, bytesOf(Symbols));
  Out.setData(C.SymbolNames, SymbolNames);
  Out.setData(Out.SectionNames, SectionNames);
  // ptxas 13 counts every symbol as local here.
  if (Elf64_Word &Locals = Out.Sections[C.SymbolTable].Header.sh_info;
      Locals == C.Symbols.size())
    Locals = Symbols.size();
  return Out.write();
}

Expected<std::string> restoreTwins(StringRef CubinBytes,
                                   ArrayRef<CutEntry> Cut) {
  Expected<Cubin> C = Cubin::read(CubinBytes);
  if (!C)
    return C.takeError();
  return Restorer(*C).restore(Cut);
}

} // namespace nvptx_passes
