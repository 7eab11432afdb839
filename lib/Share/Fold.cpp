// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Share/Fold.h"

#include "Object/Fatbin.h"
#include "Share/CubinTwins.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

Expected<std::string> Folder::foldCubin(StringRef Bytes) {
  Expected<Cubin> C = Cubin::read(Bytes);
  if (!C)
    return C.takeError();
  Expected<uint64_t> Saved = shareTwins(*C);
  if (!Saved)
    return Saved.takeError();
  if (*Saved == 0)
    return Bytes.str();
  if (std::string Why = whyNotShareable(*C, Policy); !Why.empty()) {
    Declined.insert("the twins in an sm_" + std::to_string(C->sm()) +
                    " cubin keep their own code: " + Why);
    return Bytes.str();
  }
  return C->Elf.write();
}

Expected<std::string> Folder::foldFatbins(StringRef Bytes, OffsetMap &Moved) {
  std::string Out;
  SmallVector<uint8_t, 0> Buffer;
  const char *Copied = Bytes.begin();
  for (StringRef Rest;
       !(Rest = Bytes.substr(Copied - Bytes.begin()).ltrim('\0')).empty();) {
    Expected<Fatbin> One = Fatbin::read(Rest);
    if (!One)
      return createStringError("at byte " + Twine(Rest.data() - Bytes.data()) +
                               ": " + toString(One.takeError()));
    std::string Images;
    for (const FatbinImage &Image : One->Images) {
      std::string Stored = (Image.Header + Image.Payload).str();
      if (Image.isCubin()) {
        Expected<StringRef> Old = Image.contents(Buffer);
        Expected<std::string> New = Old ? foldCubin(*Old) : Old.takeError();
        if (New && *New != *Old)
          New = Image.encode(*New);
        else if (New)
          New = Stored;
        if (!New)
          return createStringError("in the sm_" + Twine(Image.sm()) +
                                   " image: " + toString(New.takeError()));
        // Images are 8-aligned, and so is whatever follows them.
        if (New->size() < Stored.size() && Stored.size() % 8 == 0)
          Stored = std::move(*New);
        else if (*New != Stored)
          Declined.insert("an sm_" + std::to_string(Image.sm()) +
                          " image would be no smaller once compressed again");
      }
      Images += Stored;
      if (OnProgress)
        OnProgress(Image.Payload.end() - Bytes.begin(), Bytes.size());
    }
    Out.append(Copied, One->Bytes.begin());
    Copied = One->Bytes.end();
    Moved[One->Bytes.begin() - Bytes.begin()] = Out.size();
    Out += One->withImages(Images);
    Moved[Copied - Bytes.begin()] = Out.size();
  }
  Out.append(Copied, Bytes.end());
  Moved[0] = 0;
  Moved[Bytes.size()] = Out.size();
  return Out;
}

// Moves the symbols and relocations that point into the section Target.
static Error retarget(ElfImage &Object, unsigned Target,
                      const std::map<uint64_t, uint64_t> &Moved) {
  bool AllKnown = true;
  auto Move = [&](uint64_t Offset) {
    auto It = Moved.find(Offset);
    AllKnown &= It != Moved.end();
    return It == Moved.end() ? 0 : It->second;
  };
  std::optional<unsigned> Table = Object.symbolTable();
  auto Symbols =
      readArray<Elf64_Sym>(Table ? Object.Sections[*Table].Data : "");
  StringRef Extended;
  for (const ElfSection &Section : Object.Sections)
    if (Section.Header.sh_type == SHT_SYMTAB_SHNDX)
      Extended = Section.Data;
  auto IsInTarget = [&](uint64_t Index) {
    return Index < Symbols.size() &&
           (Symbols[Index].st_shndx == SHN_XINDEX
                ? readAt<uint32_t>(Extended, 4 * Index)
                : Symbols[Index].st_shndx) == Target;
  };

  for (auto [Index, Section] : enumerate(Object.Sections)) {
    AllKnown &= Section.Header.sh_type != SHT_CREL;
    if (!Section.isRelocations())
      continue;
    AllKnown &= Section.Header.sh_info != Target;
    std::vector<Elf64_Rela> Entries = Section.relocations();
    for (Elf64_Rela &Entry : Entries)
      if (IsInTarget(Entry.getSymbol())) {
        uint64_t Base = Symbols[Entry.getSymbol()].st_value;
        AllKnown &= Section.Header.sh_type == SHT_RELA;
        Entry.r_addend =
            static_cast<int64_t>(Move(Base + Entry.r_addend) - Move(Base));
      }
    Object.setData(Index, Section.encode(Entries));
  }
  for (auto [Index, Symbol] : enumerate(Symbols))
    if (IsInTarget(Index)) {
      Symbol.st_size =
          Move(Symbol.st_value + Symbol.st_size) - Move(Symbol.st_value);
      Symbol.st_value = Move(Symbol.st_value);
    }
  if (Table)
    Object.setData(*Table, bytesOf(Symbols));
  return AllKnown ? Error::success()
                  : createStringError(
                        "the object refers to the inside of its fatbin");
}

Expected<std::string> Folder::foldObject(StringRef Bytes) {
  Expected<ElfImage> Object = ElfImage::read(Bytes);
  if (!Object)
    return Object.takeError();
  if (Object->Header.e_type != ET_REL)
    return createStringError(
        "a linked program or library cannot be folded; fold its object files");

  bool Changed = false;
  for (auto [Index, Section] : enumerate(Object->Sections)) {
    if (Section.Name == "__nv_relfatbin" || Section.Name == ".llvm.offloading")
      Declined.insert("relocatable device code is left as it is; fold the "
                      "device linker's output");
    if (Section.Name != ".nv_fatbin")
      continue;
    OffsetMap Moved;
    Expected<std::string> Folded = foldFatbins(Section.Data, Moved);
    if (!Folded)
      return Folded.takeError();
    if (Folded->size() == Section.Data.size())
      continue;
    Object->setData(Index, std::move(*Folded));
    if (Error E = retarget(*Object, Index, Moved))
      return E;
    Changed = true;
  }
  return Changed ? Object->write() : Bytes.str();
}

Expected<std::string> Folder::fold(StringRef Bytes) {
  if (Cubin::looksLike(Bytes))
    return foldCubin(Bytes);
  if (OffsetMap Moved; Fatbin::looksLike(Bytes))
    return foldFatbins(Bytes, Moved);
  if (Bytes.starts_with(ElfMagic))
    return foldObject(Bytes);
  return createStringError("not a cubin, a fatbin or an object file");
}

} // namespace nvptx_passes
