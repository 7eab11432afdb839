// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes each kernel without its name; equal ones then share their sections.

#include "Binary/Folding/CubinTwins.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Allocator.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

// The kernel's own symbols count by where they point, all others by name.
static std::string roleOf(const Cubin &C, const CubinKernel &Kernel,
                          uint32_t Index, SymbolNamer NameOf) {
  if (!binary_search(Kernel.Symbols, Index))
    return "=" + (NameOf ? NameOf(Index) : C.symbolName(Index).str());
  const Elf64_Sym &Symbol = C.Symbols[Index];
  std::string Role = "@";
  appendBytes(Role,
              find(Kernel.Sections, Symbol.st_shndx) - Kernel.Sections.begin());
  appendBytes(Role, Symbol.st_value);
  appendBytes(Role, Symbol.st_size);
  appendBytes(Role, Symbol.getType());
  return Role;
}

static void appendSorted(std::string &Out, std::vector<std::string> Items) {
  sort(Items);
  appendBytes(Out, Items.size());
  for (const std::string &Item : Items)
    appendField(Out, Item);
}

static void describeSection(const Cubin &C, const CubinKernel &Kernel,
                            unsigned Index, SymbolNamer NameOf,
                            std::string &Out) {
  const ElfSection &Section = C.Elf.Sections[Index];
  appendField(Out, C.kindOf(Index));
  appendBytes(Out, Section.Header.sh_size);
  appendBytes(Out, Section.Header.sh_addralign);
  if (Section.isRelocations()) {
    std::vector<std::string> Items;
    for (Elf64_Rela Entry : Section.relocations()) {
      Items.push_back(roleOf(C, Kernel, Entry.getSymbol(), NameOf));
      Entry.setSymbol(0);
      appendBytes(Items.back(), Entry);
    }
    return appendSorted(Out, std::move(Items));
  }
  if (C.plainKindOf(Index) != ".nv.info.")
    return appendField(Out, Section.Data);
  for (const CubinAttribute &Attribute : C.AttributesOf[Index]) {
    StringRef Rest = Attribute.Bytes.drop_front(CubinAttribute::PayloadOffset);
    size_t Symbols = Attribute.Kind == CubinAttribute::Externs
                         ? Rest.size() / 4
                         : Attribute.Kind == CubinAttribute::ParamBank;
    appendField(Out, Attribute.Bytes.take_front(CubinAttribute::PayloadOffset));
    // Their order is that of the symbol table.
    std::vector<std::string> Roles;
    for (uint32_t Symbol : readArray<uint32_t>(Rest.take_front(4 * Symbols)))
      Roles.push_back(roleOf(C, Kernel, Symbol, NameOf));
    appendSorted(Out, std::move(Roles));
    appendField(Out, Rest.substr(4 * Symbols));
  }
}

std::string describeKernel(const Cubin &C, const CubinKernel &Kernel,
                           SymbolNamer NameOf) {
  const Elf64_Shdr &Code = C.code(Kernel).Header;
  std::string Out;
  appendBytes(Out, Code.sh_info & ~CodeSymbolBits);
  appendBytes(Out, Code.sh_flags);
  appendBytes(Out, Code.sh_addralign);
  for (unsigned Index : drop_begin(Kernel.Sections))
    if (C.kindOf(Index) != CapsuleKind)
      describeSection(C, Kernel, Index, NameOf, Out);

  std::vector<std::string> Items;
  for (const CubinAttribute &Attribute : Kernel.ModuleAttributes)
    Items.push_back(roleOf(C, Kernel, Attribute.symbol(), NameOf) +
                    char(Attribute.Kind) + Attribute.Bytes.take_back(4).str());
  appendSorted(Out, std::move(Items));
  return Out;
}

bool canFoldSection(const Cubin &C, const CubinKernel &Kernel, unsigned Index) {
  StringRef Kind = C.kindOf(Index);
  return (Kind == ".text." || Kind.starts_with(".nv.constant")) &&
         !C.Elf.Sections[Index].Data.empty() &&
         none_of(Kernel.Sections, [&](unsigned Other) {
           const ElfSection &Section = C.Elf.Sections[Other];
           return Section.isRelocations() && Section.Header.sh_info == Index &&
                  !Section.Data.empty();
         });
}

// Returns whether any bytes are saved.
static bool pointAtTwins(Cubin &C) {
  BumpPtrAllocator Storage;
  DenseMap<std::pair<StringRef, StringRef>, const CubinKernel *> FirstWith;
  bool Saves = false;
  for (const CubinKernel &Kernel : C.Kernels) {
    auto [First, IsNew] = FirstWith.try_emplace(
        {C.code(Kernel).Data,
         StringRef(describeKernel(C, Kernel)).copy(Storage)},
        &Kernel);
    if (IsNew)
      continue;
    for (auto [Mine, Theirs] : zip(Kernel.Sections, First->second->Sections)) {
      ElfSection &Section = C.Elf.Sections[Mine];
      const ElfSection &Twin = C.Elf.Sections[Theirs];
      // Equal addresses: the file has them stored once already.
      if (Section.SharesWith || Section.Data.data() == Twin.Data.data() ||
          Section.Data != Twin.Data || !canFoldSection(C, Kernel, Mine) ||
          !canFoldSection(C, *First->second, Theirs) ||
          C.Elf.holderOf(Theirs) == Mine)
        continue;
      Section.SharesWith = C.Elf.holderOf(Theirs);
      Saves = true;
    }
  }
  return Saves;
}

Expected<FoldedCubin> foldTwins(StringRef CubinBytes, LayoutPolicy Policy) {
  Expected<Cubin> C = Cubin::read(CubinBytes);
  if (!C)
    return C.takeError();
  FoldedCubin Result;
  if (!pointAtTwins(*C))
    return Result;
  if (std::string Why = whyNotFoldable(*C, Policy); !Why.empty())
    Result.WhyDeclined = "the twins in an sm_" + std::to_string(C->sm()) +
                         " cubin keep their own code: " + Why;
  else if (Error E = C->Elf.write().moveInto(Result.Bytes))
    return E;
  return Result;
}

Expected<std::string> withTwinsFolded(Expected<std::string> Bytes) {
  if (!Bytes)
    return Bytes;
  Expected<FoldedCubin> Folded = foldTwins(*Bytes, LayoutPolicy::VerifiedOnly);
  if (!Folded)
    return Folded.takeError();
  return std::move(Folded->Bytes).value_or(std::move(*Bytes));
}

} // namespace nvptx_passes
