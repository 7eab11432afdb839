// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A hash covers the code, and all else that a kernel depends on.

#include "Binary/Folding/Scan.h"

#include "Binary/Folding/CubinImports.h"
#include "Binary/Folding/Imports.h"
#include "Binary/Folding/PTXTwins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptx_passes {

CodeHash hashOf(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return {Hash.low64, Hash.high64};
}

// For code of which it is not known what it reads there.
static std::string describeSlots(const Cubin &C) {
  std::string Bytes;
  for (const ElfSection &Section : C.Elf.Sections)
    if (Section.isRelocations() && Section.Name.ends_with(".nv.constant4"))
      for (ELF::Elf64_Rela Entry : Section.relocations()) {
        Bytes += C.symbolName(Entry.getSymbol());
        appendBytes(Bytes, Entry.r_offset);
      }
  return utohexstr(hashOf(Bytes).first);
}

// Two variables with one value are still two; but not two strings.
static void addIdentity(std::string &Description, StringRef Variable) {
  appendField(Description, mayNameString(Variable) ? "" : Variable);
}

static Expected<ScannedImage> scanCubin(const DeviceImage &Found) {
  Expected<Cubin> C = Cubin::read(Found.Bytes);
  if (!C)
    return C.takeError();
  std::string Target =
      withSuffix(("sm_" + Twine(C->sm()) + C->smSuffix()).str(), Found.Suffix);
  std::string Slots = describeSlots(*C);
  CubinImports Imports(*C);

  ScannedImage Image{"cubin", Target, Found.Member, {}};
  for (auto [Index, Kernel, Own] : enumerate(C->Kernels, Imports.Kernels)) {
    std::string Description = Imports.describe(Index);
    for (unsigned Symbol : Own.Symbols)
      addIdentity(Description, C->symbolName(Symbol));
    Description += Own.Reads.MayReadAnySlot ? Slots : "";
    const ElfSection &Code = C->code(Kernel);
    Image.Kernels.push_back({Kernel.Name, hashOf(Description), Code.Data.size(),
                             Code.SharesWith.has_value()});
  }
  return Image;
}

static Expected<ScannedImage> scanPTX(const DeviceImage &Found) {
  Expected<PTXModule> M = PTXModule::read(Found.Bytes.rtrim('\0'));
  if (!M)
    return M.takeError();
  ScannedImage Image{
      "ptx", withSuffix(M->Target, Found.Suffix), Found.Member, {}};
  DenseMap<const PTXClosure *, CodeHash> Hashes;
  for (const PTXEntry &Entry : describeEntries(*M, /*OnlyCandidates=*/false)) {
    auto [Hash, IsNew] = Hashes.try_emplace(Entry.Closure.get());
    if (IsNew) {
      std::string Description = Entry.Closure->portableForm().str();
      for (const PTXItem *Variable : Entry.Closure->Variables)
        addIdentity(Description, Variable->Name);
      Hash->second = hashOf(Description);
    }
    Image.Kernels.push_back(
        {Entry.Item->Name, Hash->second, Entry.TokenBytes, false});
  }
  return Image;
}

Expected<ScannedImage> scanImage(const DeviceImage &Image) {
  return Image.Kind == DeviceImage::Cubin ? scanCubin(Image) : scanPTX(Image);
}

} // namespace nvptx_passes
