// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a fatbin stores its images: their headers, as far as they are known, and
// their compression.

#include "Binary/Object/Fatbin.h"

#include "Binary/Object/Cubin.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/MathExtras.h"
#include <dlfcn.h>

using namespace llvm;

namespace nvptx_passes {
namespace {

enum class Codec { None, LZ4, Zstd };

struct FileHeader {
  uint32_t Magic;
  uint16_t Version, HeaderSize;
  uint64_t ImagesSize;
};

struct ImageHeader {
  uint16_t Kind, Version;
  uint32_t HeaderSize;
  uint64_t PaddedSize;
  uint32_t CompressedSize;
  /// Where the offset and size of the options are. These count from the start
  /// of the header, as NameOffset does.
  uint32_t OptionsField;
  uint32_t Unread0, SM, NameOffset, NameSize;
  uint64_t Flags, Unread1, UncompressedSize;
};
static_assert(sizeof(ImageHeader) == 64);

constexpr uint32_t FatbinMagic = 0xBA55ED50;
constexpr uint16_t KindPTX = 1, KindCubin = 2, KindLTO = 8;
constexpr uint64_t FlagOtherCodec = 0x5000, FlagLZ4 = 0x2000, FlagZstd = 0x8000;
constexpr uint64_t FlagArchSpecific = 0x100000, FlagFamilySpecific = 0x200000;

} // namespace

// Loaded on first use, so that the plugin depends on no library of its own.
template <class Signature>
static Expected<Signature *> lz4Function(const char *Name) {
  static void *const Library = dlopen("liblz4.so.1", RTLD_NOW | RTLD_LOCAL);
  if (void *Address = Library ? dlsym(Library, Name) : nullptr)
    return reinterpret_cast<Signature *>(Address);
  return createStringError(
      "the image is LZ4-compressed and liblz4.so.1 is not installed");
}

static Error checkZstd() {
  return compression::zstd::isAvailable()
             ? Error::success()
             : createStringError("the image is zstd-compressed and this LLVM "
                                 "was built without zstd");
}

// Fails unless Bytes expand to exactly Size.
static Error decompress(Codec Method, StringRef Bytes, uint64_t Size,
                        SmallVectorImpl<uint8_t> &Out) {
  // The most that either format can make of one byte.
  uint64_t MaxRatio = Method == Codec::LZ4 ? 255 : 32768;
  if (Size >= MaxImageBytes || Bytes.size() >= MaxImageBytes)
    return createStringError("an image of " + Twine(Size) +
                             " bytes is over the limit of 2 GiB");
  if (Size == 0 || Size > Bytes.size() * MaxRatio)
    return damaged("a compressed image states an impossible size");

  Out.clear();
  Out.resize_for_overwrite(Size);
  size_t Written = Size;
  if (Method == Codec::Zstd) {
    if (Error E = checkZstd())
      return E;
    if (Error E = compression::zstd::decompress(arrayRefFromStringRef(Bytes),
                                                Out.data(), Written))
      return damaged("a zstd-compressed image is damaged: " +
                     toString(std::move(E)));
  } else {
    auto Decompress =
        lz4Function<int(const char *, char *, int, int)>("LZ4_decompress_safe");
    if (!Decompress)
      return Decompress.takeError();
    Written = (*Decompress)(Bytes.data(), reinterpret_cast<char *>(Out.data()),
                            int(Bytes.size()), int(Size));
  }
  return Written == Size ? Error::success()
                         : damaged("a compressed image is damaged");
}

static Expected<std::string> compress(Codec Method, StringRef Bytes) {
  if (Method == Codec::None)
    return Bytes.str();
  if (Method == Codec::Zstd) {
    if (Error E = checkZstd())
      return E;
    SmallVector<uint8_t, 0> Out;
    compression::zstd::compress(arrayRefFromStringRef(Bytes), Out,
                                /*Level=*/19);
    return toStringRef(Out).str();
  }
  auto Compress =
      lz4Function<int(const char *, char *, int, int, int)>("LZ4_compress_HC");
  if (!Compress)
    return Compress.takeError();
  std::string Out(
      std::min<uint64_t>(Bytes.size() + Bytes.size() / 255 + 16, INT32_MAX),
      '\0');
  int Size = (*Compress)(Bytes.data(), Out.data(), int(Bytes.size()),
                         int(Out.size()), /*Level=*/0);
  if (Size <= 0)
    return createStringError("the image is too large for LZ4");
  Out.resize(Size);
  return Out;
}

static ImageHeader fieldsOf(const FatbinImage &Image) {
  return readAt<ImageHeader>(Image.Header, 0);
}

static Codec codecOf(const ImageHeader &Fields) {
  return Fields.Flags & FlagZstd  ? Codec::Zstd
         : Fields.Flags & FlagLZ4 ? Codec::LZ4
                                  : Codec::None;
}

bool FatbinImage::isCubin() const { return fieldsOf(*this).Kind == KindCubin; }
bool FatbinImage::isPTX() const { return fieldsOf(*this).Kind == KindPTX; }
bool FatbinImage::isLTO() const { return fieldsOf(*this).Kind == KindLTO; }
unsigned FatbinImage::sm() const { return fieldsOf(*this).SM; }

StringRef FatbinImage::smSuffix() const {
  uint64_t Flags = fieldsOf(*this).Flags;
  return Flags & FlagArchSpecific ? "a" : Flags & FlagFamilySpecific ? "f" : "";
}

bool FatbinImage::hidesRepeats() const {
  return codecOf(fieldsOf(*this)) == Codec::Zstd;
}

std::string FatbinImage::description() const {
  ImageHeader Fields = fieldsOf(*this);
  std::string Rest = Header.drop_front(sizeof(Fields)).str();
  auto Take = [&](uint64_t Offset, uint64_t Size) {
    StringRef Part = Offset < sizeof(Fields) ? "" : Header.substr(Offset, Size);
    if (!Part.empty())
      Rest.replace(Offset - sizeof(Fields), Part.size(), Part.size(), '\0');
    return Part;
  };
  Take(Fields.NameOffset, Fields.NameSize);
  // The options of a cubin are a zero, and then a copy of its .nv.compat.
  StringRef Place = Take(Fields.OptionsField, 2 * sizeof(uint32_t)),
            Options = Take(uint64_t(readAt<uint32_t>(Place, 0)) + isCubin(),
                           readAt<uint32_t>(Place, 4));
  Fields.HeaderSize = Fields.OptionsField = Fields.NameOffset =
      Fields.NameSize = 0;
  Fields.PaddedSize = Fields.CompressedSize = Fields.UncompressedSize = 0;
  Fields.Flags &= ~(FlagLZ4 | FlagZstd);
  std::string Result;
  appendBytes(Result, Fields);
  appendField(Result,
              isCubin() ? CubinNeeds::read(Options).Others : Options.str());
  return Result.append(StringRef(Rest).trim('\0'));
}

void FatbinImage::removeName(std::string &Stored) {
  auto Fields = readAt<ImageHeader>(Stored, 0);
  Fields.NameOffset = Fields.NameSize = 0;
  writeAt(Stored, 0, Fields);
}

Expected<StringRef>
FatbinImage::contents(SmallVectorImpl<uint8_t> &Buffer) const {
  ImageHeader Fields = fieldsOf(*this);
  if (Fields.Flags & FlagOtherCodec)
    return createStringError(
        "an image is compressed with neither zstd nor LZ4");
  if (codecOf(Fields) == Codec::None)
    return Payload;
  if (Fields.CompressedSize > Payload.size())
    return damaged("a compressed image is cut short");
  if (Error E =
          decompress(codecOf(Fields), Payload.take_front(Fields.CompressedSize),
                     Fields.UncompressedSize, Buffer))
    return E;
  return toStringRef(Buffer);
}

Expected<std::string> FatbinImage::encode(StringRef Contents) const {
  Expected<std::string> Stored = compress(codecOf(fieldsOf(*this)), Contents);
  if (!Stored)
    return Stored;
  return withPayload(*Stored, Contents.size());
}

std::string FatbinImage::withPayload(StringRef Stored,
                                     uint64_t ExpandedSize) const {
  ImageHeader Fields = fieldsOf(*this);
  if (codecOf(Fields) != Codec::None) {
    Fields.CompressedSize = Stored.size();
    Fields.UncompressedSize = ExpandedSize;
  }
  Fields.PaddedSize = alignTo(Stored.size(), 8);
  std::string Result = (Header + Stored).str();
  Result.resize(Header.size() + Fields.PaddedSize);
  writeAt(Result, 0, Fields);
  return Result;
}

bool Fatbin::looksLike(StringRef Bytes) {
  return readAt<uint32_t>(Bytes, 0) == FatbinMagic;
}

StringRef Fatbin::search(StringRef Bytes) {
  std::string Start;
  appendBytes(Start, FileHeader{FatbinMagic, 1, sizeof(FileHeader), 0});
  Start.resize(offsetof(FileHeader, ImagesSize));
  return Bytes.substr(Bytes.find(Start));
}

Expected<Fatbin> Fatbin::read(StringRef Bytes) {
  auto Header = readAt<FileHeader>(Bytes, 0);
  if (Header.Magic != FatbinMagic || Header.HeaderSize < sizeof(FileHeader))
    return createStringError("no fatbin header");
  if (Header.Version != 1)
    return createStringError("unknown fatbin version " + Twine(Header.Version));
  if (!holdsRange(Bytes, Header.HeaderSize, Header.ImagesSize))
    return damaged("the fatbin is cut short");

  Fatbin Result{Bytes.take_front(Header.HeaderSize + Header.ImagesSize), {}};
  for (StringRef Rest = Result.Bytes.drop_front(Header.HeaderSize);
       !Rest.empty();) {
    auto Fields = readAt<ImageHeader>(Rest, 0);
    if (Fields.HeaderSize < sizeof(ImageHeader) ||
        !holdsRange(Rest, Fields.HeaderSize, Fields.PaddedSize))
      return damaged("the header of image " + Twine(Result.Images.size() + 1) +
                     " is damaged");
    Result.Images.push_back(
        {Rest.take_front(Fields.HeaderSize),
         Rest.substr(Fields.HeaderSize, Fields.PaddedSize)});
    Rest = Rest.drop_front(Fields.HeaderSize + Fields.PaddedSize);
  }
  return Result;
}

std::string Fatbin::ofCubin(StringRef Cubin) {
  ImageHeader Fields = {};
  Fields.Kind = KindCubin;
  Fields.HeaderSize = sizeof(Fields);
  Fields.PaddedSize = Cubin.size();
  std::string Bytes;
  appendBytes(Bytes, FileHeader{FatbinMagic, 1, sizeof(FileHeader),
                                sizeof(Fields) + Cubin.size()});
  appendBytes(Bytes, Fields);
  return Bytes.append(Cubin);
}

Error Fatbin::readEach(StringRef Bytes, function_ref<Error(Fatbin)> Take) {
  for (StringRef Rest = Bytes; !(Rest = Rest.ltrim('\0')).empty();) {
    Expected<Fatbin> One = read(Rest);
    if (!One)
      return within("at byte " + Twine(Rest.data() - Bytes.data()),
                    One.takeError());
    Rest = Rest.drop_front(One->Bytes.size());
    if (Error E = Take(std::move(*One)))
      return E;
  }
  return Error::success();
}

StringRef Fatbin::storedImages() const {
  return Bytes.drop_front(readAt<FileHeader>(Bytes, 0).HeaderSize);
}

std::string Fatbin::withImages(StringRef EncodedImages) const {
  auto Header = readAt<FileHeader>(Bytes, 0);
  std::string Result =
      (Bytes.take_front(Header.HeaderSize) + EncodedImages).str();
  Header.ImagesSize = EncodedImages.size();
  writeAt(Result, 0, Header);
  return Result;
}

} // namespace nvptx_passes
