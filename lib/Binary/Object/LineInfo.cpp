// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A sequence of a line table starts from a fixed state, so it can be moved and
// repeated. Outside itself it refers only to the header's files, which all
// stay, and to names in .debug_str, which are renumbered.

#include "Binary/Object/LineInfo.h"

#include "Binary/PTX/Module.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"
#include <map>
#include <set>

using namespace llvm;
using namespace llvm::dwarf;

namespace nvptx_passes {

namespace {
struct LineOperation {
  llvm::StringRef Bytes;
  uint8_t Opcode = 0, Extended = 0;
  /// The file of DW_LNS_set_file, or the row that a function is inlined at.
  uint64_t Operand = 0;
  /// Of an inlined function, in .debug_str.
  uint64_t Name = 0;
  int64_t LineStep = 0;
};
} // namespace

// NVIDIA's extended opcodes.
static constexpr uint8_t InlinedAt = 0x90, SetIsStatement = 0x92;
// What follows the two lengths and the version in each header of ptxas.
static constexpr StringLiteral LineParameters =
    StringLiteral::withInnerNUL("\1\1\xfb\x0e\x0a\0\1\1\1\1\0\0\0\1");
static constexpr int LineBase = -5, LineRange = 14, FirstSpecialOpcode = 10;

// Takes it off the Program; nothing at the end, or if it is not known.
static std::optional<LineOperation> takeLineOperation(StringRef &Program) {
  DataExtractor Data(Program, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor At(0);
  LineOperation Op;
  bool IsKnown = true;
  switch (Op.Opcode = Data.getU8(At)) {
  case DW_LNS_extended_op: {
    uint64_t Length = Data.getULEB128(At), Start = At.tell();
    Op.Extended = Data.getU8(At);
    if (Op.Extended == DW_LNE_set_address)
      Data.getAddress(At);
    else if (Op.Extended == InlinedAt || Op.Extended == SetIsStatement)
      Op.Operand = Data.getULEB128(At);
    else
      IsKnown = Op.Extended == DW_LNE_end_sequence;
    if (Op.Extended == InlinedAt)
      Op.Name = Data.getULEB128(At);
    IsKnown &= At.tell() - Start == Length;
    break;
  }
  case DW_LNS_advance_line:
    Op.LineStep = Data.getSLEB128(At);
    break;
  case DW_LNS_advance_pc:
  case DW_LNS_set_file:
  case DW_LNS_set_column:
    Op.Operand = Data.getULEB128(At);
    break;
  case DW_LNS_fixed_advance_pc:
    Data.getU16(At);
    break;
  default:
    if (Op.Opcode >= FirstSpecialOpcode)
      Op.LineStep = LineBase + (Op.Opcode - FirstSpecialOpcode) % LineRange;
  }
  if (errorToBool(At.takeError()) || !IsKnown)
    return std::nullopt;
  Op.Bytes = Program.take_front(At.tell());
  Program = Program.drop_front(At.tell());
  return Op;
}

bool LineInfo::isKind(StringRef Kind) {
  return Kind.starts_with(".nv_debug_ptx_txt") ||
         is_contained({".debug_line", ".debug_str", ".nv_debug_line_sass"},
                      Kind);
}

std::optional<LineInfo::Table> LineInfo::readTable(const Cubin &C,
                                                   unsigned Section) {
  StringRef Bytes = C.Elf.Sections[Section].Data;
  DataExtractor Data(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor At(0);
  uint64_t Length = Data.getU32(At), Version = Data.getU16(At),
           HeaderLength = Data.getU32(At);
  Table Out{Bytes.take_front(At.tell() + HeaderLength),
            {""},
            {Section},
            C.plainKindOf(Section) != ".debug_line"};
  bool IsKnown = Length + sizeof(uint32_t) == Bytes.size() && Version == 2 &&
                 Data.getBytes(At, LineParameters.size()) == LineParameters;
  std::vector<StringRef> Folders = {""};
  while (!Folders.emplace_back(Data.getCStrRef(At)).empty()) {
  }
  for (StringRef Name; !(Name = Data.getCStrRef(At)).empty();) {
    uint64_t Folder = Data.getULEB128(At);
    // Its time and its size.
    Data.getULEB128(At);
    Data.getULEB128(At);
    IsKnown &= Folder < Folders.size();
    Out.Files.push_back(IsKnown ? (Folders[Folder] + "/" + Name).str() : "");
  }
  // Then may come the place of its names in .debug_str.
  if (errorToBool(At.takeError()) || !IsKnown ||
      At.tell() > Out.Header.size() ||
      !Out.Header.substr(At.tell()).ltrim('\0').empty())
    return std::nullopt;

  StringRef Program = Bytes.drop_front(Out.Header.size());
  for (StringRef Start = Program; !Start.empty();) {
    std::optional<LineOperation> Op = takeLineOperation(Program);
    if (!Op ||
        (Op->Opcode == DW_LNS_set_file && Op->Operand >= Out.Files.size()))
      return std::nullopt;
    if (Op->Extended == DW_LNE_end_sequence)
      Out.Sequences.Records.push_back(
          {std::exchange(Start, Program).drop_back(Program.size())});
  }
  // Each begins with its address, which nothing before can then move.
  constexpr uint64_t AddressField = 3;
  if (errorToBool(Out.Sequences.findRelocations(C)) ||
      any_of(Out.Sequences.Records, [](const DebugRecord &One) {
        return One.Relocations.size() != 1 ||
               One.Relocations[0].second.r_offset != AddressField;
      }))
    return std::nullopt;
  return Out;
}

Expected<LineInfo> LineInfo::read(const Cubin &C) {
  LineInfo All;
  for (auto [Index, Section] : enumerate(C.Elf.Sections)) {
    StringRef Kind = C.plainKindOf(Index);
    if (!isKind(Kind))
      continue;
    bool IsKnown = true;
    if (Kind.contains("_line")) {
      std::optional<Table> One = readTable(C, Index);
      IsKnown = One && !Section.SharesWith;
      if (IsKnown)
        All.Tables.push_back(std::move(*One));
    } else {
      std::optional<unsigned> &Own =
          Kind == ".debug_str" ? All.Names : All.Text;
      IsKnown = Section.SharesWith == Own;
      Own = Own.value_or(Index);
    }
    if (!IsKnown)
      return createStringError("its " + Section.Name + " has an unknown form");
  }
  for (auto [Which, One] : enumerate(All.Tables))
    for (auto [Index, Sequence] : enumerate(One.Sequences.Records))
      if (std::optional<unsigned> Owner =
              C.ownerOfSymbol(Sequence.Relocations[0].second.getSymbol());
          Owner && !One.IsOfPTX)
        All.SequencesOf[*Owner].emplace_back(Which, Index);
  return All;
}

std::string LineInfo::describe(unsigned Kernel) const {
  std::string Out;
  for (auto [Which, Index] : SequencesOf.lookup(Kernel)) {
    const Table &Own = Tables[Which];
    const DebugRecord &Sequence = Own.Sequences.Records[Index];
    appendBytes(Out, Sequence.Relocations[0].second.r_addend);
    uint64_t File = std::min<size_t>(1, Own.Files.size() - 1);
    std::optional<uint64_t> Described;
    StringRef Program = Sequence.Bytes;
    while (std::optional<LineOperation> Op = takeLineOperation(Program)) {
      bool AddsRow =
          Op->Opcode == DW_LNS_copy || Op->Opcode >= FirstSpecialOpcode;
      if (AddsRow && std::exchange(Described, File) != File)
        appendField(Out += char(DW_LNS_set_file), Own.Files[File]);
      if (Op->Opcode == DW_LNS_set_file)
        File = Op->Operand;
      else if (Op->Extended == InlinedAt)
        appendBytes(Out += {0, 0}, Op->Operand);
      else
        Out += Op->Bytes;
    }
  }
  return Out;
}

static std::string inlinedAt(uint64_t Row, uint64_t Name) {
  uint8_t Bytes[32] = {DW_LNS_extended_op, 0, InlinedAt};
  size_t Size = 3;
  Size += encodeULEB128(Row, Bytes + Size);
  Size += encodeULEB128(Name, Bytes + Size);
  Bytes[1] = Size - 2;
  return {Bytes, Bytes + Size};
}

// Text that cannot be read stays whole.
static std::string withOnlyUsedPTX(StringRef Stored,
                                   const std::set<uint64_t> &UsedLines,
                                   function_ref<bool(StringRef)> IsKept) {
  std::string Text = Stored.str(), Result;
  std::replace(Text.begin(), Text.end(), '\0', '\n');
  std::optional<PTXModule> M = expectedToOptional(PTXModule::read(Text));
  size_t Done = 0, Line = 1;
  for (const PTXItem &Item : M ? ArrayRef(M->Items) : ArrayRef<PTXItem>()) {
    size_t Start = Item.Text.begin() - Text.data(),
           Breaks = Item.Text.count('\n');
    Line += Stored.slice(Done, Start).count('\0');
    auto Used = UsedLines.lower_bound(Line);
    Line += Breaks;
    bool Stays = Item.Body.empty()
                     ? Item.Kind != PTXItem::GlobalVariable || IsKept(Item.Name)
                     : Used != UsedLines.end() && *Used <= Line;
    Result += Stored.slice(Done, Start + (Stays ? Item.Text.size() : 0));
    Result.append(Stays ? 0 : Breaks, '\0');
    Done = Start + Item.Text.size();
  }
  return Result + Stored.substr(Done).str();
}

void LineInfo::write(ElfImage &Out, Renumbering &Symbols,
                     function_ref<bool(StringRef)> IsKept) const {
  // Code that is not inlined has the name at 0 too.
  std::map<uint64_t, uint64_t> NewName = {{0, 0}};
  std::set<uint64_t> UsedLines;
  for (const Table &One : Tables)
    for (const DebugRecord &Sequence : One.Sequences.Records) {
      StringRef Program = Sequence.copies(Symbols) ? Sequence.Bytes : "";
      for (uint64_t Line = 1; auto Op = takeLineOperation(Program);) {
        Line += Op->LineStep;
        // Line 1 stands for code of ptxas's own.
        if (One.IsOfPTX && Op->LineStep && Line != 1)
          UsedLines.insert(Line);
        NewName.try_emplace(Op->Name);
      }
    }
  if (Names) {
    std::string Strings;
    StringRef Old = Out.Sections[*Names].Data;
    // One name may be the tail of another.
    uint64_t End = 0;
    for (auto &[Offset, New] : NewName)
      if (Offset < End) {
        New = Strings.size() - (End - Offset);
      } else {
        New = appendString(Strings, stringAt(Old, Offset));
        End = Offset + Strings.size() - New;
      }
    Out.setData(*Names, std::move(Strings));
  }
  if (Text)
    Out.setData(*Text,
                withOnlyUsedPTX(Out.Sections[*Text].Data, UsedLines, IsKept));

  for (const Table &One : Tables) {
    One.Sequences.write(
        Out, Symbols, One.Header.str(), [&](size_t Index, uint64_t) {
          std::string Bytes;
          StringRef Program = One.Sequences.Records[Index].Bytes;
          while (std::optional<LineOperation> Op = takeLineOperation(Program))
            if (Op->Extended == InlinedAt)
              Bytes += inlinedAt(Op->Operand, NewName[Op->Name]);
            else
              Bytes += Op->Bytes;
          return Bytes;
        });
    std::string Bytes = Out.Sections[One.Sequences.Section].Data.str();
    writeAt<uint32_t>(Bytes, 0, Bytes.size() - sizeof(uint32_t));
    Out.setData(One.Sequences.Section, std::move(Bytes));
  }
}

} // namespace nvptx_passes
