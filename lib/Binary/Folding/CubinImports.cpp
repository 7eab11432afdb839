// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One kernel has other slots in each file, so its code differs in their
// offsets. Its description numbers them in the order of their use instead:
//
//   c[0x4][0x38] in a.cu, c[0x4][0x10] in b.cu   ->   import 0, "n > 0"

#include "Binary/Folding/CubinImports.h"

#include "Binary/Folding/CubinTwins.h"
#include "Binary/Folding/Imports.h"
#include "Binary/Object/CallGraph.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include <map>

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

// The start of the shared memory that the system keeps for itself.
static bool isReservedShared(StringRef Name) {
  return Name.starts_with(".nv.reservedSmem.") ||
         Name.starts_with("__nv_reservedSMEM_");
}

bool holdsVariables(const ElfSection &Section) {
  return Section.Name == ".nv.global" || Section.Name == ".nv.global.init";
}
bool holdsSlots(const ElfSection &Section) {
  return Section.Name == ".nv.constant4";
}
bool holdsConstants(const ElfSection &Section) {
  return Section.Name == ".nv.constant3";
}

static const ElfSection &homeOf(const Cubin &C, unsigned Symbol) {
  bool IsInSection =
      Symbol < C.Symbols.size() && C.Symbols[Symbol].getType() != STT_SECTION;
  return C.Elf
      .Sections[IsInSection ? C.Elf.sectionOf(C.Symbols[Symbol], Symbol) : 0];
}

bool CubinImports::isConstant(unsigned Symbol) const {
  return Symbol < C.Symbols.size() && holdsConstants(homeOf(C, Symbol));
}

bool CubinImports::isVariable(unsigned Symbol) const {
  return isConstant(Symbol) ||
         (Symbol < C.Symbols.size() && holdsVariables(homeOf(C, Symbol)));
}

StringRef CubinImports::valueOf(unsigned Variable) const {
  const Elf64_Sym &Symbol = C.Symbols[Variable];
  return homeOf(C, Variable).Data.substr(Symbol.st_value, Symbol.st_size);
}

bool CubinImports::isString(unsigned Variable) const {
  StringRef Name = C.symbolName(Variable), Value = valueOf(Variable);
  return mayNameString(Name) &&
         (!Name.starts_with("__unnamed_") ||
          (Value.size() > 1 && Value.back() == 0 &&
           all_of(Value.drop_back(), [](uint8_t One) { return One >= ' '; })));
}

void CubinImports::readData() {
  std::map<std::pair<unsigned, uint64_t>, unsigned> VariableAt;
  for (auto [Index, Symbol] : enumerate(C.Symbols))
    if (isVariable(Index) && Symbol.st_size)
      VariableAt[{Symbol.st_shndx, Symbol.st_value}] = Index;
  copy_if(make_second_range(VariableAt), std::back_inserter(Constants),
          [&](unsigned Symbol) { return isConstant(Symbol); });
  for (const ElfSection &Table : C.Elf.Sections) {
    unsigned Index = Table.Header.sh_info;
    if (!Table.isRelocations() || Index >= C.Elf.Sections.size())
      continue;
    const ElfSection &Target = C.Elf.Sections[Index];
    if (!holdsSlots(Target) && !holdsVariables(Target) &&
        !holdsConstants(Target))
      continue;
    for (Elf64_Rela Entry : Table.relocations()) {
      uint32_t Symbol = Entry.getSymbol();
      if (Symbol >= C.Symbols.size() || Entry.r_offset >= Target.Data.size())
        continue;
      if (holdsSlots(Target) && !Entry.r_addend &&
          !readAt<uint64_t>(Target.Data, Entry.r_offset) &&
          Slots.try_emplace(Entry.r_offset, Symbol).second)
        continue;
      if (C.Symbols[Symbol].getType() == STT_SECTION)
        PointedAt.set();
      PointedAt.set(Symbol);
      if (auto After = VariableAt.upper_bound({Index, Entry.r_offset});
          !holdsSlots(Target) && After != VariableAt.begin())
        HoldsAddress.set(std::prev(After)->second);
    }
  }
}

void CubinImports::readCode(const CubinKernel &Kernel, KernelImports &Out) {
  if (HasConstants || HasSlots)
    Out.Reads = ConstantReads::of(C.code(Kernel).Data, C.target());
  Out.Reads.MayReadVariables &= HasConstants;
  SmallVector<unsigned> Callees;
  for (unsigned Index : Kernel.Sections)
    for (const CubinAttribute &Attribute : C.AttributesOf[Index])
      if (Attribute.Kind == CubinAttribute::Externs)
        append_range(Callees, readArray<uint32_t>(Attribute.Bytes.substr(
                                  CubinAttribute::PayloadOffset)));

  bool &InDoubt = Out.Reads.MayReadAnySlot;
  for (const SlotRead &Read : Out.Reads.Slots) {
    unsigned Symbol = Slots.lookup(alignDown(Read.Offset, SlotBytes));
    InDoubt |= !Symbol || (Read.IsIndexed && !is_contained(Callees, Symbol));
    Out.Symbols.insert(Symbol);
    if (Symbol && !leadsToDriverCall(C.code(Kernel).Data, Read.At, C.target()))
      UsedByCode.set(Symbol);
  }
  // A callee with a slot that no read leads to shows that one was misread.
  for (unsigned Callee : Callees)
    InDoubt |= Callee >= C.Symbols.size() ||
               (Out.Symbols.insert(Callee) &&
                is_contained(make_second_range(Slots), Callee));
  InDoubt &= HasSlots;
  if (InDoubt)
    UsedByCode.set();
  if (Out.Reads.MayReadVariables)
    for (unsigned Symbol : Constants) {
      Out.Symbols.insert(Symbol);
      UsedByCode.set(Symbol);
    }
  Out.Symbols.remove_if(
      [&](unsigned Symbol) { return !Symbol || Symbol >= C.Symbols.size(); });
}

void CubinImports::readRelocations() {
  for (auto [Index, Table] : enumerate(C.Elf.Sections)) {
    unsigned Target = Table.Header.sh_info;
    if (!Table.isRelocations() ||
        (Target < C.OwnerOf.size() && C.kindOf(Target).contains("debug_")))
      continue;
    std::optional<unsigned> From = C.OwnerOf[Index];
    for (Elf64_Rela Entry : Table.relocations()) {
      uint32_t Symbol = Entry.getSymbol();
      std::optional<unsigned> To = C.ownerOfSymbol(Symbol);
      if (From != To && To)
        Kernels[*To].Tie = ties::AddressTaken;
      if (From == To || !From || isReservedShared(C.symbolName(Symbol)))
        continue;
      Symbol = Symbol < C.Symbols.size() ? Symbol : 0;
      Kernels[*From].Symbols.insert(Symbol);
      const CubinKernel &Kernel = C.Kernels[*From];
      if (Target != Kernel.Sections[0] ||
          !leadsToDriverCall(C.code(Kernel).Data, Entry.r_offset, C.target()))
        UsedByCode.set(Symbol);
    }
  }
}

CubinImports::CubinImports(const Cubin &C)
    : Kernels(C.Kernels.size()), PointedAt(C.Symbols.size()),
      UsedByCode(C.Symbols.size()), C(C), HoldsAddress(C.Symbols.size()),
      HasConstants(any_of(C.Elf.Sections, holdsConstants)),
      HasSlots(any_of(C.Elf.Sections, holdsSlots)) {
  readData();
  for (auto [Kernel, Out] : zip_equal(C.Kernels, Kernels))
    readCode(Kernel, Out);
  readRelocations();

  // Such a callee reads the banks of whichever kernel runs it.
  bool CallsIndirectly = hasCallsBetweenKernels(C);
  for (KernelImports &Out : Kernels) {
    for (unsigned Symbol : Out.Symbols) {
      if (isVariable(Symbol)) {
        if (HoldsAddress[Symbol] || C.Symbols[Symbol].st_other)
          Out.Tie = ties::Pointers;
      } else if (C.Symbols[Symbol].st_shndx != SHN_UNDEF ||
                 !isDriverFunction(C.symbolName(Symbol))) {
        Out.Tie = "it uses a function or a texture of its file";
        Out.Reads.MayReadAnySlot |= C.Symbols[Symbol].getType() == STT_SECTION;
      }
    }
    if (Out.Reads.MayReadAnySlot)
      Out.Tie = "it may use any variable of its file";
    if (CallsIndirectly)
      Out.Tie = ties::IndirectCalls;
  }
}

const std::string &CubinImports::digestOf(unsigned Variable) const {
  std::string &Digest = Digests[Variable];
  if (Digest.empty()) {
    appendBytes(Digest, C.Symbols[Variable].st_size);
    if (isConstant(Variable))
      appendBytes(Digest, C.Symbols[Variable].st_value);
    uint64_t Alignment = homeOf(C, Variable).Header.sh_addralign;
    if (!isString(Variable))
      appendBytes(Digest, isConstant(Variable)
                              ? Alignment
                              : std::max(Alignment, TableAlignment));
    appendBytes(Digest, BLAKE3::hash(arrayRefFromStringRef(valueOf(Variable))));
  }
  return Digest;
}

// A record that loads a constant ends in its offset. The machine code has those
// too, so hiding too much costs nothing.
static void hideConstantOffsets(std::string &Capsule) {
  constexpr size_t RecordBytes = 32;
  for (size_t At = 0;
       (At = Capsule.find("\x02\x22", At)) != std::string::npos &&
       holdsRange(Capsule, At, RecordBytes);
       ++At)
    writeAt<uint32_t>(Capsule, At + RecordBytes - sizeof(uint32_t), 0);
}

std::string CubinImports::describe(unsigned Index) const {
  const CubinKernel &Kernel = C.Kernels[Index];
  const KernelImports &Own = Kernels[Index];
  std::string Out;
  DenseMap<uint64_t, uint64_t> Numbers;
  appendBytes(Out, Own.Symbols.size());
  for (auto [Number, Symbol] : enumerate(Own.Symbols)) {
    Numbers[Symbol] = Number;
    Out += isVariable(Symbol) ? 'v' : 'n';
    appendField(Out, isVariable(Symbol) ? StringRef(digestOf(Symbol))
                                        : C.symbolName(Symbol));
  }
  auto NameOf = [&](uint32_t Symbol) {
    return Numbers.contains(Symbol) ? utostr(Numbers[Symbol])
                                    : "=" + C.symbolName(Symbol).str();
  };
  // It could have data without a symbol too.
  appendField(Out,
              Own.Reads.MayReadVariables ? C.Elf.dataOf(".nv.constant3") : "");
  appendBytes(Out, C.Symbols[Kernel.Symbol].st_other);
  appendField(Out, describeKernel(C, Kernel, NameOf));

  StringRef Code = C.code(Kernel).Data;
  appendField(Out, Code);
  size_t Start = Out.size() - Code.size();
  for (const SlotRead &Read : Own.Reads.Slots) {
    uint64_t Slot = alignDown(Read.Offset, SlotBytes);
    if (Own.Reads.MayReadAnySlot || !Slots.contains(Slot))
      continue;
    writeAt(Out, Start + Read.At,
            readAt<uint64_t>(Code, Read.At) ^ (Slot << Read.Shift));
    appendBytes(Out, std::array{Read.At, Numbers[Slots.lookup(Slot)]});
  }

  for (unsigned Section : Kernel.Sections)
    if (C.kindOf(Section) == CapsuleKind) {
      std::string Capsule =
          C.Elf.Sections[Section].Data.substr(sizeof(uint32_t)).str();
      if (!Own.Reads.Slots.empty())
        hideConstantOffsets(Capsule);
      appendField(Out, Capsule);
    }
  return Out;
}

std::string describeSurroundings(const Cubin &C) {
  const Elf64_Ehdr &Header = C.Elf.Header;
  std::string Out = toStringRef(ArrayRef(Header.e_ident)).str();
  appendBytes(Out, std::array{Header.e_version, C.flags()});
  appendField(Out, CubinNeeds::read(C.Elf.dataOf(".nv.compat")).Others);
  for (const ElfSection &Section : C.Elf.Sections)
    if (Section.Name.starts_with(".note.") || holdsConstants(Section) ||
        (Section.Name.ends_with(".nv.shared.reserved.0") &&
         Section.Header.sh_size)) {
      appendString(Out, Section.Name);
      appendBytes(Out, Section.Header.sh_size);
      Out += holdsConstants(Section) ? "" : Section.Data;
    }
  for (auto [Index, Symbol] : enumerate(C.Symbols))
    if (isReservedShared(C.symbolName(Index)) && Symbol.st_value &&
        C.symbolName(Index) != ".nv.reservedSmem.cap") {
      appendString(Out, C.symbolName(Index));
      appendBytes(Out, Symbol.st_value);
    }
  for (const CubinAttribute &Attribute : C.moduleAttributes())
    if (!Attribute.describesFunction())
      Out += Attribute.Bytes;
  return Out;
}

} // namespace nvptx_passes
