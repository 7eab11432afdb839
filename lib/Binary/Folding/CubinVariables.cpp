// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Code finds a variable only by its symbol, so the variable can move. It keeps
// at least the alignment that its old offset had.

#include "Binary/Folding/CubinVariables.h"

#include "Binary/Folding/CubinImports.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

// Those of the Mercury section with the same bytes are changed too.
static void filterRelocations(const Cubin &C, unsigned Target, ElfImage &Out,
                              function_ref<bool(Elf64_Rela &)> Keep) {
  for (auto [Index, Table] : enumerate(C.Elf.Sections)) {
    if (!Table.isRelocations() ||
        Table.Header.sh_info >= C.Elf.Sections.size() ||
        C.Elf.holderOf(Table.Header.sh_info) != Target)
      continue;
    std::vector<Elf64_Rela> Kept;
    for (Elf64_Rela Entry : Table.relocations())
      if (Keep(Entry))
        Kept.push_back(Entry);
    Out.setData(Index, Table.encode(Kept));
  }
}

static Error closeUp(const Cubin &C, unsigned Index,
                     const CubinSelection &Wanted, ElfImage &Out) {
  const ElfSection &Old = C.Elf.Sections[Index];
  std::vector<unsigned> Variables;
  for (auto [Number, Symbol] : enumerate(C.Symbols))
    if (Symbol.st_shndx == Index && Symbol.getType() != STT_SECTION)
      Variables.push_back(Number);
  auto Goes = [&](unsigned Number) { return Wanted.Dropped[Number]; };
  if (none_of(Variables, Goes) && Wanted.Aligned.none())
    return Error::success();
  erase_if(Variables, Goes);
  stable_sort(Variables, [&](unsigned A, unsigned B) {
    return C.Symbols[A].st_value < C.Symbols[B].st_value;
  });

  uint64_t OldAlignment = std::max<uint64_t>(Old.Header.sh_addralign, 1),
           Alignment = OldAlignment;
  if (Variables.size() * Alignment > MaxImageBytes || Alignment > MaxImageBytes)
    return createStringError(
        "the variables of the cubin are aligned beyond reason");
  std::string Data;
  uint64_t OldEnd = 0, End = 0;
  DenseMap<unsigned, uint64_t> NewOffset;
  for (unsigned Number : Variables) {
    const Elf64_Sym &Symbol = C.Symbols[Number];
    if (Symbol.st_value < OldEnd || Symbol.st_value > Old.Header.sh_size ||
        Symbol.st_size > Old.Header.sh_size - Symbol.st_value)
      return createStringError("the variables of the cubin overlap");
    OldEnd = Symbol.st_value + Symbol.st_size;
    bool IsAligned = !Wanted.Aligned.empty() && Wanted.Aligned[Number];
    if (IsAligned)
      Alignment = std::max<uint64_t>(Alignment, TableAlignment);
    End = alignTo(End, IsAligned ? Alignment
                                 : MinAlign(Symbol.st_value, OldAlignment));
    NewOffset[Number] = End;
    if (Old.HasBytes)
      Data.append(End - Data.size(), '\0')
          .append(Old.Data.substr(Symbol.st_value, Symbol.st_size));
    End += Symbol.st_size;
  }
  for (auto [Other, Section] : enumerate(Out.Sections))
    if (C.Elf.holderOf(Other) == Index)
      Section.Header.sh_addralign = Alignment;
  if (Old.HasBytes)
    Out.setData(Index, std::move(Data));
  else
    Out.Sections[Index].Header.sh_size = End;

  filterRelocations(C, Index, Out, [&](Elf64_Rela &Entry) {
    auto Holder = partition_point(Variables, [&](unsigned One) {
      return C.Symbols[One].st_value + C.Symbols[One].st_size <= Entry.r_offset;
    });
    if (Holder == Variables.end() ||
        Entry.r_offset < C.Symbols[*Holder].st_value)
      return false;
    Entry.r_offset += NewOffset[*Holder] - C.Symbols[*Holder].st_value;
    return true;
  });
  for (auto [Table, Section] : enumerate(Out.Sections))
    if (Table == C.SymbolTable || Section.Header.sh_type == MercurySymbols) {
      std::vector<Elf64_Sym> Symbols = readArray<Elf64_Sym>(Section.Data);
      for (auto [Number, Offset] : NewOffset)
        if (Number < Symbols.size())
          Symbols[Number].st_value = Offset;
      Out.setData(Table, bytesOf(Symbols));
    }
  return Error::success();
}

Error dropVariables(const Cubin &C, const CubinSelection &Wanted,
                    ElfImage &Out) {
  const BitVector &Dropped = Wanted.Dropped;
  for (auto [Index, Section] : enumerate(C.Elf.Sections)) {
    if (holdsVariables(Section)) {
      if (Error E = closeUp(C, Index, Wanted, Out))
        return E;
    } else if (holdsSlots(Section) && Dropped.any()) {
      uint64_t End = 0;
      filterRelocations(C, Index, Out, [&](const Elf64_Rela &Entry) {
        if (Entry.getSymbol() < Dropped.size() && Dropped[Entry.getSymbol()])
          return false;
        End = std::max(End, Entry.r_offset + SlotBytes);
        return true;
      });
      Out.setData(Index, Section.Data.take_front(End).str());
    } else if (holdsConstants(Section) && Wanted.ClearsConstants) {
      Out.setData(Index, std::string(Section.Data.size(), '\0'));
      filterRelocations(C, Index, Out, [](Elf64_Rela &) { return false; });
    }
  }
  return Error::success();
}

} // namespace nvptx_passes
