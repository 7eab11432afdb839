// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Share/Scan.h"

#include "Object/Fatbin.h"
#include "Object/OffloadBinary.h"
#include "Share/CubinTwins.h"
#include "Share/PTXTwins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

class Scanner {
public:
  Scanner(ScanListener &Listener, StringRef Member)
      : Listener(Listener), Member(Member) {}
  Error scan(MemoryBufferRef File, unsigned Depth);

private:
  // A fatbin may give an image the suffix that the image itself lacks.
  Error scanCubin(StringRef Bytes, StringRef Suffix = "");
  Error scanPTX(StringRef Text, StringRef Suffix = "");
  Error scanImage(const FatbinImage &Image);
  Error scanFatbins(StringRef Bytes);
  void searchForFatbins(StringRef Data);
  Error scanOffloadImages(StringRef Bytes, unsigned Depth);
  Error scanHostElf(StringRef Bytes, unsigned Depth);
  Error scanArchive(MemoryBufferRef File, unsigned Depth);

  ScanListener &Listener;
  StringRef Member;
  SmallVector<uint8_t, 0> Expanded;
};

} // namespace

static Error within(const Twine &Place, Error E) {
  return E ? createStringError(Place + ": " + toString(std::move(E)))
           : Error::success();
}

static std::pair<uint64_t, uint64_t> hashOf(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return {Hash.low64, Hash.high64};
}

// The constant banks that the code may read, one bit each. From sm_70 on, bits
// 9 to 11 of an instruction say whether it has a constant operand, and bits 54
// to 58 name the bank. A wrong guess changes only the report, never a file.
static uint32_t banksRead(StringRef Code, unsigned SM) {
  if (SM < 70)
    return UINT32_MAX;
  uint32_t Banks = 0;
  for (size_t At = 0; At < Code.size(); At += 16) {
    auto Low = readAt<uint64_t>(Code, At);
    if (unsigned Form = (Low >> 9) & 7; Form == 3 || Form == 5)
      Banks |= 1U << ((Low >> 54) & 31);
  }
  return Banks;
}

// Code reaches __constant__ data and the addresses of globals through the
// module's banks, so the same bytes mean something else beside other banks.
static std::string describeModuleBank(const Cubin &C, unsigned Bank) {
  std::optional<unsigned> Index = C.Elf.find(".nv.constant" + utostr(Bank));
  if (!Index)
    return {};
  std::string Bytes = C.Elf.Sections[*Index].Data.str();
  for (const ElfSection &Section : C.Elf.Sections)
    if (Section.isRelocations() && Section.Header.sh_info == *Index)
      for (ELF::Elf64_Rela Entry : Section.relocations()) {
        Bytes += C.symbolName(Entry.getSymbol());
        appendBytes(Bytes, Entry.r_offset);
      }
  return utohexstr(hashOf(Bytes).first);
}

Error Scanner::scanCubin(StringRef Bytes, StringRef Suffix) {
  Expected<Cubin> C = Cubin::read(Bytes);
  if (!C)
    return C.takeError();
  std::string Target =
      ("sm_" + Twine(C->sm()) + (Suffix.empty() ? C->smSuffix() : Suffix))
          .str();
  std::pair<unsigned, std::string> Banks[] = {{3, describeModuleBank(*C, 3)},
                                              {4, describeModuleBank(*C, 4)}};
  bool HasBanks = !Banks[0].second.empty() || !Banks[1].second.empty();

  ScannedImage Image{"cubin", Target, Member, {}};
  for (const CubinKernel &Kernel : C->Kernels) {
    Expected<std::string> Description = describeKernel(*C, Kernel);
    if (!Description)
      return within("kernel '" + Kernel.Name + "'", Description.takeError());
    const ElfSection &Code = C->code(Kernel);
    auto [Low, High] = hashOf(Code.Data);
    appendBytes(*Description, std::array{Low, High});
    uint32_t Read = HasBanks ? banksRead(Code.Data, C->sm()) : 0;
    for (const auto &[Bank, Contents] : Banks)
      if (Read & (1U << Bank))
        *Description += Contents;
    Image.Kernels.push_back({Kernel.Name, hashOf(*Description),
                             Code.Data.size(), Code.SharesWith.has_value()});
  }
  Listener.onImage(Image);
  return Error::success();
}

Error Scanner::scanPTX(StringRef Text, StringRef Suffix) {
  Expected<PTXModule> M = PTXModule::read(Text.rtrim('\0'));
  if (!M)
    return M.takeError();
  std::string Target =
      Suffix.empty() ? M->Target.str() : (M->Target.rtrim("af") + Suffix).str();
  ScannedImage Image{"ptx", Target, Member, {}};
  DenseMap<const std::string *, std::pair<uint64_t, uint64_t>> Hashes;
  for (const PTXEntry &Entry : describeEntries(*M, /*OnlyCandidates=*/false)) {
    auto [Hash, IsNew] = Hashes.try_emplace(Entry.Form.get());
    if (IsNew)
      Hash->second = hashOf(*Entry.Form);
    Image.Kernels.push_back(
        {Entry.Item->Name, Hash->second, Entry.TokenBytes, false});
  }
  Listener.onImage(Image);
  return Error::success();
}

Error Scanner::scanImage(const FatbinImage &Image) {
  Listener.onProgress(Image.Header.begin());
  if (!Image.isCubin() && !Image.isPTX()) {
    Listener.onSkipped(Image.isLTO() ? SkippedImage::LTO
                                     : SkippedImage::Unknown);
    return Error::success();
  }
  Expected<StringRef> Contents = Image.contents(Expanded);
  if (!Contents)
    return Contents.takeError();
  return Image.isCubin() ? scanCubin(*Contents, Image.smSuffix())
                         : scanPTX(*Contents, Image.smSuffix());
}

Error Scanner::scanFatbins(StringRef Bytes) {
  // One fatbin at a time, so that the pages behind it can be given back.
  for (StringRef Rest = Bytes; !(Rest = Rest.ltrim('\0')).empty();) {
    Expected<Fatbin> One = Fatbin::read(Rest);
    if (!One)
      return within("at byte " + Twine(Rest.data() - Bytes.data()),
                    One.takeError());
    for (const FatbinImage &Image : One->Images)
      if (Error E = scanImage(Image))
        return within("in the sm_" + Twine(Image.sm()) + Image.smSuffix() +
                          " image at byte " +
                          Twine(Image.Header.data() - Bytes.data()),
                      std::move(E));
    Rest = Rest.drop_front(One->Bytes.size());
  }
  return Error::success();
}

// A library that loads its own fatbins, as cuFFT does, has them among its data.
// What only looks like one is no fault of the file.
void Scanner::searchForFatbins(StringRef Data) {
  // Each false start may cost a walk to the end of the section.
  constexpr unsigned MaxFalseStarts = 64;
  for (unsigned FalseStarts = 0; !(Data = Fatbin::search(Data)).empty();) {
    std::optional<Fatbin> One = expectedToOptional(Fatbin::read(Data));
    if (!One && ++FalseStarts > MaxFalseStarts)
      return Listener.onSkipped(SkippedImage::Unknown);
    if (One)
      for (const FatbinImage &Image : One->Images)
        if (errorToBool(scanImage(Image)))
          Listener.onSkipped(SkippedImage::Unknown);
    Data = Data.drop_front(One ? One->Bytes.size() : 1);
  }
}

Error Scanner::scanOffloadImages(StringRef Bytes, unsigned Depth) {
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    Expected<OffloadBinary> One = OffloadBinary::read(Bytes);
    if (!One)
      return One.takeError();
    for (StringRef Image : One->Images)
      if (Error E = scan({Image, ""}, Depth + 1))
        return E;
    Bytes = Bytes.drop_front(One->Bytes.size());
  }
  return Error::success();
}

bool holdsDeviceCode(StringRef Name) {
  return is_contained({".nv_fatbin", "__nv_relfatbin", ".llvm.offloading"},
                      Name);
}

Error Scanner::scanHostElf(StringRef Bytes, unsigned Depth) {
  Expected<ElfImage> Elf = ElfImage::read(Bytes);
  if (!Elf)
    return Elf.takeError();
  bool HasDeviceCode = false, RegistersFatbin = false;
  for (const ElfSection &Section : Elf->Sections) {
    RegistersFatbin |= Section.Name.starts_with(".gnu.lto_.symtab") &&
                       Section.Data.contains("__cudaRegister");
    if (Section.SharesWith)
      continue;
    if (!holdsDeviceCode(Section.Name)) {
      if ((Section.Header.sh_flags & (ELF::SHF_ALLOC | ELF::SHF_EXECINSTR)) ==
          ELF::SHF_ALLOC)
        searchForFatbins(Section.Data);
      continue;
    }
    HasDeviceCode = true;
    if (Error E = Section.Name == ".llvm.offloading"
                      ? scanOffloadImages(Section.Data, Depth)
                      : scanFatbins(Section.Data))
      return within("in section " + Section.Name, std::move(E));
  }
  if (RegistersFatbin && !HasDeviceCode)
    Listener.onSkipped(SkippedImage::GCCLTO);
  return Error::success();
}

Error Scanner::scanArchive(MemoryBufferRef File, unsigned Depth) {
  auto Archive = object::Archive::create(File);
  if (!Archive)
    return Archive.takeError();
  Error Iteration = Error::success();
  for (const object::Archive::Child &Child : (*Archive)->children(Iteration)) {
    Expected<MemoryBufferRef> Contents = Child.getMemoryBufferRef();
    if (!Contents)
      return joinErrors(Contents.takeError(), std::move(Iteration));
    // LLVM takes the size in a member's header on trust.
    if (!(*Archive)->isThin() &&
        !holdsRange(File.getBuffer(),
                    Contents->getBufferStart() - File.getBufferStart(),
                    Contents->getBufferSize()))
      return joinErrors(createStringError("member " +
                                          Contents->getBufferIdentifier() +
                                          " is cut short"),
                        std::move(Iteration));
    StringRef Outer = std::exchange(Member, Contents->getBufferIdentifier());
    if (Error E = scan(*Contents, Depth + 1))
      return joinErrors(within("in member " + Member, std::move(E)),
                        std::move(Iteration));
    Member = Outer;
  }
  return Iteration;
}

Error Scanner::scan(MemoryBufferRef File, unsigned Depth) {
  StringRef Bytes = File.getBuffer();
  if (Depth > MaxContainerDepth)
    return createStringError("containers are nested more than " +
                             Twine(MaxContainerDepth) + " deep");
  if (Cubin::looksLike(Bytes))
    return scanCubin(Bytes);
  if (Fatbin::looksLike(Bytes))
    return scanFatbins(Bytes);
  if (OffloadBinary::looksLike(Bytes))
    return scanOffloadImages(Bytes, Depth);
  if (Bytes.starts_with(ELF::ElfMagic))
    return scanHostElf(Bytes, Depth);
  if (Bytes.starts_with(object::ArchiveMagic) ||
      Bytes.starts_with(object::ThinArchiveMagic))
    return scanArchive(File, Depth);
  return PTXModule::looksLike(Bytes) ? scanPTX(Bytes)
                                     : Listener.onOther(Bytes, Member);
}

Error scanFile(MemoryBufferRef File, ScanListener &Listener, StringRef Member) {
  return Scanner(Listener, Member).scan(File, 1);
}

} // namespace nvptx_passes
