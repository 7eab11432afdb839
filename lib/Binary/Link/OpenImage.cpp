// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The same questions, put to a cubin and to PTX.

#include "Binary/Link/OpenImage.h"

#include "Binary/Folding/CubinCut.h"
#include "Binary/Folding/CubinImports.h"
#include "Binary/Folding/CubinTwins.h"
#include "Binary/Folding/Imports.h"
#include "Binary/Folding/PTXCut.h"
#include "Binary/Object/LineInfo.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

class OpenCubin : public OpenImage {
  Cubin C;
  std::optional<CubinImports> Imports;
  std::optional<LineInfo> Lines;

  Error read() override {
    if (Error E = Cubin::read(Contents).moveInto(C))
      return E;
    WhyFixed = whyNotCuttable(C);
    Surroundings = describeSurroundings(C);
    VirtualSM = C.virtualSM();
    InstructionClass =
        CubinNeeds::read(C.Elf.dataOf(".nv.compat")).InstructionClass;
    Lines = expectedToOptional(LineInfo::read(C));
    Imports.emplace(C);
    // Each kernel bears its share of the records and the line info.
    uint64_t AllCode = 1, DebugBytes = 0;
    for (auto [Index, Section] : enumerate(C.Elf.Sections)) {
      if (C.kindOf(Index) == ".text.")
        AllCode += Section.Data.size();
      else if (C.kindOf(Index).contains("debug_") && !Section.SharesWith)
        DebugBytes += Section.Data.size();
      else if (holdsVariables(Section))
        VariableBytes = SaturatingAdd(VariableBytes, Section.Header.sh_size);
    }
    for (auto [Kernel, Own] : zip_equal(C.Kernels, Imports->Kernels)) {
      const ElfSection &Code = C.code(Kernel);
      KernelInfo Info{Kernels.size(),
                      Own.Tie,
                      DebugBytes * Code.Data.size() / AllCode,
                      Code.SharesWith ? 0 : Code.Data.size(),
                      {},
                      Own.Reads.MayReadAnySlot};
      for (unsigned Index : Kernel.Sections) {
        const ElfSection &Section = C.Elf.Sections[Index];
        Info.Bytes += sizeof(Section.Header) + 2 * Section.Name.size() +
                      (Section.SharesWith ? 0 : Section.Data.size());
      }
      for (unsigned Symbol : Own.Symbols)
        if (Imports->isVariable(Symbol))
          Info.Variables.push_back(C.symbolName(Symbol));
      Kernels.insert({Kernel.Name, std::move(Info)});
    }
    return Error::success();
  }

  std::string describe(size_t Index) const override {
    std::string Out = Imports->describe(Index);
    appendField(Out, Lines ? Lines->describe(Index) : "");
    return Out;
  }

  StringMap<VariableInfo> variables() const override {
    StringMap<VariableInfo> All;
    for (auto [Index, Symbol] : enumerate(C.Symbols))
      if (Imports->isVariable(Index))
        All[C.symbolName(Index)] = {
            Symbol.st_size, !Imports->valueOf(Index).empty(),
            Imports->isString(Index),
            Imports->PointedAt[Index]    ? AddressUse::InData
            : Imports->UsedByCode[Index] ? AddressUse::Escapes
                                         : AddressUse::Read};
    return All;
  }

  const KernelImports &importsOf(StringRef Kernel) const {
    return Imports->Kernels[Kernels.find(Kernel)->second.Index];
  }

  // The imports that none of the kernels of Wanted uses.
  BitVector unusedBy(ArrayRef<CutEntry> Wanted) const {
    BitVector Unused(C.Symbols.size());
    for (auto [Index, Symbol] : enumerate(C.Symbols))
      Unused[Index] =
          (Imports->isVariable(Index) && !Imports->isConstant(Index)) ||
          (Symbol.st_shndx == ELF::SHN_UNDEF &&
           Symbol.getType() == ELF::STT_FUNC);
    for (const CutEntry &Entry : Wanted) {
      const KernelImports &Own = importsOf(Entry.Kept);
      if (Own.Reads.MayReadAnySlot)
        Unused.reset();
      for (unsigned Symbol : Own.Symbols)
        Unused.reset(Symbol);
    }
    return Unused;
  }

  Expected<std::string> without(const StringSet<> &Names,
                                const StringSet<> &Literals) const override {
    CubinSelection Rest;
    for (const CubinKernel &Own : C.Kernels)
      if (!Names.contains(Own.Name))
        Rest.Kernels.push_back({Own.Name, Own.Name, nullptr, nullptr});
    Rest.Dropped = unusedBy(Rest.Kernels).reset(Imports->PointedAt);
    for (unsigned Symbol = 0; Symbol != C.Symbols.size(); ++Symbol)
      if (StringRef Name = C.symbolName(Symbol);
          !Literals.contains(Name) && !isDriverFunction(Name))
        Rest.Dropped.reset(Symbol);
    return withTwinsFolded(nvptx_passes::withOnly(C, Rest));
  }

  Expected<std::string> withOnly(ArrayRef<KernelNames> Wanted) const override {
    CubinSelection Pool;
    for (const KernelNames &Names : Wanted)
      for (StringRef Name : Names)
        Pool.Kernels.push_back({Name, Names[0], nullptr, nullptr});
    Pool.Dropped = unusedBy(Pool.Kernels);
    for (unsigned Symbol = 0; Symbol != C.Symbols.size(); ++Symbol)
      Pool.Aligned.push_back(Imports->isVariable(Symbol) &&
                             !Imports->isString(Symbol));
    Pool.ClearsConstants = none_of(Wanted, [&](const KernelNames &Names) {
      return importsOf(Names[0]).Reads.MayReadVariables;
    });
    return withTwinsFolded(nvptx_passes::withOnly(C, Pool));
  }
};

class OpenPTX : public OpenImage {
  PTXModule M;
  std::vector<PTXEntry> Entries;

  Error read() override {
    if (Error E = PTXModule::read(Contents.rtrim('\0')).moveInto(M))
      return E;
    WhyFixed = whyNotCuttable(M);
    Surroundings = describeSurroundings(M);
    VirtualSM = PTXTarget::named(M.Target).SM;
    Entries = describeEntries(M, /*OnlyCandidates=*/false);
    bool CallsIndirectly = M.Text.contains(".callprototype");
    for (const PTXEntry &Entry : Entries) {
      KernelInfo Info{Kernels.size(),
                      CallsIndirectly ? StringRef(ties::IndirectCalls)
                                      : tieOf(Entry),
                      Entry.Item->Text.size(),
                      0,
                      {},
                      Entry.Closure->MayUseAnyVariable};
      for (const PTXItem *Variable : Entry.Closure->Variables)
        Info.Variables.push_back(Variable->Name);
      Kernels.insert({Entry.Item->Name, std::move(Info)});
    }
    return Error::success();
  }

  std::string describe(size_t Index) const override {
    const PTXEntry &Entry = Entries[Index];
    std::string Out;
    appendField(Out, Entry.Closure->portableForm());
    appendField(Out, Entry.Closure->HasOuterShared ? Entry.Item->Name : "");
    return Out;
  }

  StringMap<VariableInfo> variables() const override {
    StringMap<VariableInfo> All;
    for (const auto &Use : addressUsesIn(M, Entries)) {
      const PTXItem *Item = M.find(Use.first());
      auto [Declaration, Value] = (Item ? Item->Text : "").split('=');
      bool IsText =
          Declaration.contains(".align 1 .b8") && !Value.contains(" 0,");
      All[Use.first()] = {0, !Value.empty(),
                          mayNameString(Use.first()) && IsText, Use.second};
    }
    return All;
  }

  Expected<std::string> without(const StringSet<> &Names,
                                const StringSet<> &Literals) const override {
    std::vector<const PTXEntry *> Going;
    for (const PTXEntry &Entry : Entries)
      if (Names.contains(Entry.Item->Name))
        Going.push_back(&Entry);
    auto MayGo = [&](StringRef Name) { return Literals.contains(Name); };
    return withoutEntries(M, Going, MayGo) + '\0';
  }

  Expected<std::string> withOnly(ArrayRef<KernelNames> Wanted) const override {
    std::vector<NamedEntry> Named;
    for (const KernelNames &Names : Wanted)
      for (StringRef Name : Names)
        Named.push_back({&Entries[Kernels.find(Names[0])->second.Index], Name});
    return fileOfEntries(M, Named) + '\0';
  }
};

} // namespace

Error withinImage(const FatbinImage &Image, Error E) {
  return within("in the sm_" + Twine(Image.sm()) + Image.smSuffix() + " image",
                std::move(E));
}

Expected<std::unique_ptr<OpenImage>>
OpenImage::open(const FatbinImage &Packed) {
  assert((Packed.isCubin() || Packed.isPTX()) && "it cannot be read");
  std::unique_ptr<OpenImage> Image;
  if (Packed.isCubin())
    Image = std::make_unique<OpenCubin>();
  else
    Image = std::make_unique<OpenPTX>();
  Error Unexpanded = Packed.contents(Image->Buffer).moveInto(Image->Contents);
  if (Error E = Unexpanded ? std::move(Unexpanded) : Image->read())
    return withinImage(Packed, std::move(E));
  return Image;
}

Digest OpenImage::digestOf(StringRef Kernel) const {
  auto Found = Kernels.find(Kernel);
  if (Found == Kernels.end())
    return {};
  std::string Start;
  appendField(Start, Surroundings);
  BLAKE3 Hash;
  Hash.update(Start);
  Hash.update(describe(Found->second.Index));
  return Hash.final();
}

} // namespace nvptx_passes
