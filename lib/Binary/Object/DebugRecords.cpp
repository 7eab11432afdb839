// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Records are copied whole, so only offsets within the section need mending.

#include "Binary/Object/DebugRecords.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

unsigned DebugRecord::copies(const Renumbering &Symbols) const {
  // Those of one function all have the same count.
  return Relocations.empty()
             ? 1
             : Symbols.copiesOf(Relocations[0].second.getSymbol());
}

static Error unknownRecords(const Cubin &C, unsigned Section) {
  return createStringError("its " + C.Elf.Sections[Section].Name +
                           " has an unknown form");
}

Error DebugRecords::findRelocations(const Cubin &C) {
  const char *Start = C.Elf.Sections[Section].Data.begin();
  for (auto [Index, Table] : enumerate(C.Elf.Sections)) {
    if (!Table.isRelocations() || Table.Header.sh_info != Section)
      continue;
    for (Elf64_Rela Entry : Table.relocations()) {
      auto Holder = partition_point(Records, [&](const DebugRecord &One) {
        return uint64_t(One.Bytes.end() - Start) <= Entry.r_offset;
      });
      std::optional<unsigned> Owner = C.ownerOfSymbol(Entry.getSymbol());
      if (Holder == Records.end() || !Owner ||
          Entry.r_offset < uint64_t(Holder->Bytes.begin() - Start) ||
          (!Holder->Relocations.empty() &&
           Owner != C.ownerOfSymbol(Holder->Relocations[0].second.getSymbol())))
        return unknownRecords(C, Section);
      Entry.r_offset -= Holder->Bytes.begin() - Start;
      Holder->Relocations.emplace_back(Index, Entry);
    }
  }
  return Error::success();
}

void DebugRecords::write(
    ElfImage &Out, Renumbering &Symbols, std::string Header,
    function_ref<std::string(size_t Index, uint64_t Offset)> Encode) const {
  std::string Data = std::move(Header);
  DenseMap<unsigned, std::vector<Elf64_Rela>> Tables;
  for (auto [Index, Record] : enumerate(Records))
    for (unsigned Copy = 0; Copy != Record.copies(Symbols); ++Copy) {
      for (auto [Table, Entry] : Record.Relocations) {
        Entry.r_offset += Data.size();
        Entry.setSymbol(Symbols.follow(Entry.getSymbol(), Copy));
        Tables[Table].push_back(Entry);
      }
      Data += Encode(Index, Data.size());
    }
  Out.setData(Section, std::move(Data));
  for (auto [Index, Table] : enumerate(Out.Sections))
    if (Table.isRelocations() && Table.Header.sh_info == Section)
      Out.setData(Index, Table.encode(Tables[Index]));
}

// An entry has 32 ones, its length, and the offset of its CIE or 64 ones.
static constexpr uint64_t FrameLengthField = 4, CIEPointerField = 12;

Expected<DebugRecords> readFrames(const Cubin &C, unsigned Section) {
  DebugRecords Frames{Section};
  StringRef Data = C.Elf.Sections[Section].Data;
  for (uint64_t At = 0, CIE = 0; At != Data.size();) {
    auto Length = readAt<uint64_t>(Data, At + FrameLengthField);
    auto Pointer = readAt<uint64_t>(Data, At + CIEPointerField);
    if (readAt<uint32_t>(Data, At) != UINT32_MAX || Length < sizeof(Pointer) ||
        !holdsRange(Data, At + CIEPointerField, Length) ||
        (Pointer != UINT64_MAX && (At == 0 || Pointer != CIE)))
      return unknownRecords(C, Section);
    if (Pointer == UINT64_MAX) {
      CIE = At;
      Frames.Records.emplace_back();
    }
    At += CIEPointerField + Length;
    Frames.Records.back().Bytes = Data.slice(CIE, At);
  }
  if (Error E = Frames.findRelocations(C))
    return E;
  return Frames;
}

void writeFrames(const DebugRecords &Frames, ElfImage &Out,
                 Renumbering &Symbols) {
  Frames.write(Out, Symbols, "", [&](size_t Index, uint64_t Offset) {
    std::string Bytes = Frames.Records[Index].Bytes.str();
    for (uint64_t At = 0; At != Bytes.size();
         At += CIEPointerField + readAt<uint64_t>(Bytes, At + FrameLengthField))
      if (At != 0)
        writeAt(Bytes, At + CIEPointerField, Offset);
    return Bytes;
  });
}

} // namespace nvptx_passes
