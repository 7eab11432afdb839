// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The tables refer to each borrower's fatbin by a weak symbol, so they pull no
// member from an archive.

#include "Binary/Link/RuntimeObject.h"

#include "Binary/Link/Tables.h"
#include "Binary/Object/Symbols.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

static constexpr std::pair<StringLiteral, StringLiteral> Interposed[] = {
    {"__cudaRegisterFatBinary", "__link_once_RegisterFatBinary"},
    {"__cudaRegisterFunction", "__link_once_RegisterFunction"},
    {"__cudaRegisterFatBinaryEnd", "__link_once_RegisterFatBinaryEnd"},
    {"__cudaUnregisterFatBinary", "__link_once_UnregisterFatBinary"}};

static std::string symbolOfInput(unsigned Input) {
  return "__link_once_fatbin_" + std::to_string(Input);
}

bool registersAsUsual(const HostObject &Object) {
  return all_of(Interposed, [&](const auto &Names) {
    return is_contained(Object.Undefined, Names.first);
  });
}

void makeBorrower(HostObject &Object, EmbeddedFatbin &Code, unsigned Input) {
  Object.Renamed.assign(std::begin(Interposed), std::end(Interposed));
  Code.NewSymbol = symbolOfInput(Input);
}

namespace {
struct Tables {
  explicit Tables(const Pooling &Moves);
  void addLoan(const Pooling::Borrowing &One, unsigned Input);

  std::vector<Borrower> Borrowers;
  /// Which input each borrower is.
  std::vector<unsigned> Inputs;
  std::vector<BorrowedKernel> Kernels;
  std::vector<Loan> Loans;
  std::vector<ImagePart> Parts;
  uint64_t BufferWords = 0;
  /// By what each is made of.
  StringMap<uint64_t> Buffers;
};

/// The bytes of a section, and the addresses among them.
struct SectionDraft {
  void pointAt(uint64_t Offset, unsigned Symbol, uint64_t Addend) {
    Addresses.push_back({Offset, 0, Elf64_Sxword(Addend)});
    Addresses.back().setSymbol(Symbol);
  }
  void addTo(ElfImage &Object, StringRef Name, uint64_t Flags);

  std::string Bytes;
  std::vector<Elf64_Rela> Addresses;
};
} // namespace

void Tables::addLoan(const Pooling::Borrowing &One, unsigned Input) {
  std::string Key = bytesOf(One.Parts);
  appendBytes(Key, One.Pool);
  if (any_of(One.Parts, std::mem_fn(&ImagePart::IsBorrowers)))
    appendBytes(Key, Input);
  auto [Buffer, IsNew] = Buffers.try_emplace(Key, BufferWords);
  if (IsNew && !One.Parts.empty()) {
    constexpr uint64_t HeaderWords = 2;
    BufferWords += HeaderWords;
    for (const ImagePart &Part : One.Parts)
      BufferWords += Part.Size / sizeof(uint64_t);
  }
  auto FirstPart = uint32_t(Parts.size());
  append_range(Parts, One.Parts);
  Loans.push_back({One.Pool,
                   FirstPart,
                   uint32_t(Parts.size()),
                   Buffer->second,
                   {},
                   nullptr});
}

Tables::Tables(const Pooling &Moves) {
  for (auto [Input, Rest] : enumerate(Moves.Remainders)) {
    if (Rest.Loans.empty())
      continue;
    auto FirstKernel = uint32_t(Kernels.size()),
         FirstLoan = uint32_t(Loans.size());
    for (const Pooling::Borrowing &One : Rest.Loans) {
      for (uint64_t NameHash : One.NameHashes)
        Kernels.push_back({NameHash, Loans.size()});
      addLoan(One, Input);
    }
    sort(drop_begin(Kernels, FirstKernel),
         [](BorrowedKernel A, BorrowedKernel B) {
           return A.NameHash < B.NameHash;
         });
    Borrowers.push_back({nullptr, FirstKernel, uint32_t(Kernels.size()),
                         FirstLoan, uint32_t(Loans.size()), nullptr});
    Inputs.push_back(Input);
  }
}

void SectionDraft::addTo(ElfImage &Object, StringRef Name, uint64_t Flags) {
  constexpr uint64_t Alignment = 8;
  unsigned Index = Object.addSection(
      Name, {0, SHT_PROGBITS, Flags, 0, 0, 0, 0, 0, Alignment, 0},
      std::move(Bytes));
  for (Elf64_Rela &Address : Addresses)
    Address.setType(Object.Header.e_machine == EM_X86_64
                        ? unsigned(R_X86_64_64)
                        : unsigned(R_AARCH64_ABS64));
  if (!Addresses.empty())
    Object.addSection((".rela" + Name).str(),
                      {0, SHT_RELA, SHF_INFO_LINK, 0, 0, 0,
                       Object.findType(SHT_SYMTAB).value_or(0), Index,
                       Alignment, sizeof(Elf64_Rela)},
                      bytesOf(Addresses));
}

Expected<std::string> runtimeObject(StringRef Runtime, const Pooling &Moves) {
  Expected<ElfImage> Object = ElfImage::read(Runtime);
  if (!Object)
    return Object.takeError();
  SymbolEditor Symbols(*Object);
  std::optional<size_t> Root = Symbols.findUndefined("__link_once_tables");
  if (!Root || !is_contained<unsigned>({EM_X86_64, EM_AARCH64},
                                       Object->Header.e_machine))
    return createStringError("kernels can be moved on x86-64 and AArch64 only");
  // The second and third of the new sections are followed by their relocations.
  unsigned First = Object->Sections.size(),
           PoolStart = Symbols.addHidden("__link_once_pools", First, 0),
           WrapperStart =
               Symbols.addHidden("__link_once_wrappers", First + 1, 0);
  Symbols.Symbols[*Root].st_shndx = First + 3;

  constexpr uint32_t WrapperMagic = 0x466243b1;
  SectionDraft Pools, Wrappers, Data;
  for (const std::string &Pool : Moves.Pools) {
    Wrappers.pointAt(Wrappers.Bytes.size() + offsetof(FatbinWrapper, Fatbin),
                     PoolStart, Pools.Bytes.size());
    appendBytes(Wrappers.Bytes,
                FatbinWrapper{WrapperMagic, uint32_t(Wrapper::Plain), {}, {}});
    Pools.Bytes += Pool;
  }

  Tables T(Moves);
  appendBytes(Data.Bytes,
              LinkTables{T.Borrowers.size(), {}, {}, {}, {}, {}, {}});
  Data.pointAt(offsetof(LinkTables, Pools), WrapperStart, 0);
  Data.pointAt(offsetof(LinkTables, Buffers),
               Symbols.addHidden("__link_once_buffers", First + 5, 0), 0);
  for (auto [Index, Input] : enumerate(T.Inputs))
    Data.pointAt(sizeof(LinkTables) + Index * sizeof(Borrower) +
                     offsetof(Borrower, Fatbin),
                 Symbols.addHidden(symbolOfInput(Input), 0, 0), 0);
  auto AddTable = [&](uint64_t Field, const std::string &Bytes) {
    Data.pointAt(Field, *Root, Data.Bytes.size());
    Data.Bytes += Bytes;
  };
  AddTable(offsetof(LinkTables, Borrowers), bytesOf(T.Borrowers));
  AddTable(offsetof(LinkTables, Kernels), bytesOf(T.Kernels));
  AddTable(offsetof(LinkTables, Loans), bytesOf(T.Loans));
  AddTable(offsetof(LinkTables, Parts), bytesOf(T.Parts));

  Symbols.write(*Object);
  Pools.addTo(*Object, ".nv_fatbin", SHF_ALLOC);
  Wrappers.addTo(*Object, ".nvFatBinSegment", SHF_ALLOC | SHF_WRITE);
  Data.addTo(*Object, ".data.link_once", SHF_ALLOC | SHF_WRITE);
  ElfSection &Buffers = Object->Sections[Object->addSection(
      ".bss.link_once",
      {0, SHT_NOBITS, SHF_ALLOC | SHF_WRITE, 0, 0,
       T.BufferWords * sizeof(uint64_t), 0, 0, sizeof(uint64_t), 0},
      "")];
  Buffers.HasBytes = false;
  return Object->write();
}

} // namespace nvptx_passes
