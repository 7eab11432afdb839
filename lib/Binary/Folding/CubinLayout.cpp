// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kinds of section that are verified, and the check of a cubin by them.

#include "Binary/Folding/CubinLayout.h"

#include "Binary/Folding/CubinImports.h"
#include "Binary/Folding/Imports.h"
#include "Binary/Object/CallGraph.h"
#include "Binary/Object/LineInfo.h"

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

static constexpr StringLiteral VerifiedKinds[] = {
    "", ".shstrtab", ".strtab", ".symtab", ".debug_frame", ".note.nv.tkinfo",
    ".note.nv.cuinfo", ".note.nv.cuver", ".nv.compat", ".nv.info",
    ".nv.callgraph", ".nv.prototype", ".nv.rel.action", ".nv.constant3",
    ".nv.constant4", ".nv.global", ".nv.global.init", ".nv.shared.reserved.0",
    ".nv_debug.shared",
    // What Mercury code calls the banks 3 and 4.
    ".nv.constant.user", ".nv.constant.pic",
    // Followed by the name of a kernel.
    ".text.", ".nv.info.", ".nv.shared.", ".nv.constant0.", ".nv.constant2.",
    CapsuleKind, ".nv.constant.optimizer."};

static std::string whyUnverified(const Cubin &C) {
  if (!C.target().hasVerifiedCubins())
    return "the layout of sm_" + std::to_string(C.sm()) +
           " cubins is not verified";
  for (unsigned Index = 0; Index != C.Elf.Sections.size(); ++Index) {
    StringRef Kind = C.plainKindOf(Index);
    if (C.Elf.Sections[Index].isRelocations() && !Kind.consume_front(".rela") &&
        !Kind.consume_front(".rel"))
      return "the tables of the cubin are damaged";
    // The device linker leaves each device function a section like a kernel's.
    if (StringRef Stem = Kind.take_front(Kind.rfind('.') + 1);
        is_contained<StringRef>({".text.", ".nv.info.", CapsuleKind}, Stem))
      Kind = Stem;
    if (!is_contained(VerifiedKinds, Kind) && !LineInfo::isKind(Kind))
      return ("cubins with a section '" + C.kindOf(Index) +
              "' are not verified")
          .str();
  }
  return {};
}

std::string whyNotFoldable(const Cubin &C, LayoutPolicy Policy) {
  if (C.isRelocatable())
    return "it is relocatable code, which the device linker copies anew";
  if (C.Elf.find(".debug_info"))
    return "it has full debug info, and a debugger needs each kernel's own "
           "code";
  return Policy == LayoutPolicy::Any ? "" : whyUnverified(C);
}

static bool hasSoundTables(const Cubin &C) {
  const auto &Sections = C.Elf.Sections;
  auto IsTable = [&](unsigned Index, unsigned Type, StringRef Name) {
    return Sections[Index].Header.sh_type == Type &&
           Sections[Index].Name == Name && !C.OwnerOf[Index] &&
           (Type != SHT_STRTAB ||
            Sections[Index].Data.ends_with(StringRef("", 1)));
  };
  return !C.Symbols.empty() && C.Symbols[0].st_shndx == SHN_UNDEF &&
         IsTable(0, SHT_NULL, "") && C.noteInFlags() < Sections.size() &&
         (!C.noteInFlags() ||
          Sections[C.noteInFlags()].Header.sh_type == SHT_NOTE) &&
         IsTable(C.SymbolTable, SHT_SYMTAB, ".symtab") &&
         IsTable(C.SymbolNames, SHT_STRTAB, ".strtab") &&
         IsTable(C.Elf.SectionNames, SHT_STRTAB, ".shstrtab") &&
         all_of(
             C.Symbols,
             [&](const Elf64_Sym &Symbol) {
               return Symbol.st_shndx < Sections.size();
             });
}

// One numbering serves both tables of symbols if Mercury's is the start of the
// other, and one edit both sections of data if they have the same bytes.
static bool isMercuryInStep(const Cubin &C) {
  for (auto [Index, Section] : enumerate(C.Elf.Sections)) {
    StringRef Kind = C.plainKindOf(Index);
    if (Section.Header.sh_type == MercurySymbols) {
      std::vector<Elf64_Sym> Symbols = readArray<Elf64_Sym>(Section.Data);
      if (Symbols.size() > C.Symbols.size() ||
          Section.Header.sh_link != C.SymbolNames)
        return false;
      for (auto [Number, Own] : enumerate(Symbols))
        if (Own.st_shndx >= C.OwnerOf.size() ||
            C.OwnerOf[Own.st_shndx] != C.ownerOfSymbol(Number) ||
            (Own.getType() != STT_SECTION &&
             stringAt(C.Elf.Sections[C.SymbolNames].Data, Own.st_name) !=
                 C.symbolName(Number)))
          return false;
    } else if (Kind == CapsuleKind) {
      if (!C.OwnerOf[Index] || readAt<uint32_t>(Section.Data, 0) !=
                                   C.Kernels[*C.OwnerOf[Index]].Sections[0])
        return false;
    } else if (Kind != C.kindOf(Index) && !Section.SharesWith &&
               !C.OwnerOf[Index] &&
               (Kind.starts_with(".nv.constant") ||
                Kind.starts_with(".nv.global"))) {
      return false;
    }
  }
  return true;
}

std::string whyNotCuttable(const Cubin &C) {
  if (std::string Why = whyNotFoldable(C, LayoutPolicy::VerifiedOnly);
      !Why.empty())
    return Why;
  if (hasCallsBetweenKernels(C))
    return ties::IndirectCalls.str();
  if (C.Elf.Sections.size() >= SHN_LORESERVE)
    return "the cubin has too many sections";
  if (!hasSoundTables(C))
    return "the tables of the cubin are damaged";
  if (!isMercuryInStep(C))
    return "its Mercury sections have an unknown form";
  for (unsigned Index = 0; Index != C.Elf.Sections.size(); ++Index) {
    // An unknown record might name a symbol.
    for (const CubinAttribute &Attribute : C.AttributesOf[Index])
      if (!Attribute.symbolCount())
        return "it has the unknown attribute " + std::to_string(Attribute.Kind);
    if (C.plainKindOf(Index) == ".debug_frame")
      if (Error E = readFrames(C, Index).takeError())
        return toString(std::move(E));
  }
  return toString(LineInfo::read(C).takeError());
}

} // namespace nvptx_passes
