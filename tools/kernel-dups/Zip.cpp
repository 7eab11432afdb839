// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Goes by the directory at the end of the file. The offsets of the fields are
// those of PKWARE's APPNOTE.

#include "Zip.h"

#include "Binary/Object/Bytes.h"
#include <zlib.h>

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral MemberMagic = "PK\3\4", EntryMagic = "PK\1\2",
                               EndMagic = "PK\5\6", LocatorMagic = "PK\6\7";
static constexpr uint64_t MaxMemberBytes = uint64_t(16) << 30;

bool looksLikeZip(StringRef Bytes) {
  return Bytes.starts_with(MemberMagic) || Bytes.starts_with(EndMagic);
}

// Each of the Fields that is too large for 32 bits is in an extra record.
static void readWideFields(StringRef Extra, ArrayRef<uint64_t *> Fields) {
  constexpr uint16_t Zip64 = 1;
  while (!Extra.empty() && readAt<uint16_t>(Extra, 0) != Zip64)
    Extra = Extra.substr(4 + readAt<uint16_t>(Extra, 2));
  uint64_t At = 4;
  for (uint64_t *Field : Fields)
    if (*Field == UINT32_MAX)
      *Field = readAt<uint64_t>(Extra, std::exchange(At, At + sizeof(*Field)));
}

Expected<std::vector<ZipMember>> readZip(StringRef Bytes) {
  constexpr size_t EndBytes = 22, LocatorBytes = 20, EntryBytes = 46,
                   MemberBytes = 30;
  StringRef End = Bytes.take_back(EndBytes + UINT16_MAX);
  End = End.substr(End.rfind(EndMagic));
  if (End.size() < EndBytes)
    return createStringError("the ZIP file is cut short");
  uint64_t Count = readAt<uint16_t>(End, 10), Start = readAt<uint32_t>(End, 16);
  if (StringRef Locator = Bytes.drop_back(End.size()).take_back(LocatorBytes);
      Locator.starts_with(LocatorMagic)) {
    StringRef WideEnd = Bytes.substr(readAt<uint64_t>(Locator, 8));
    Count = readAt<uint64_t>(WideEnd, 32);
    Start = readAt<uint64_t>(WideEnd, 48);
  }

  std::vector<ZipMember> Members;
  // Members that overlap could make a small file take for ever.
  uint64_t Unclaimed = Bytes.size();
  for (StringRef Entry = Bytes.substr(Start); Members.size() != Count;) {
    uint64_t StoredSize = readAt<uint32_t>(Entry, 20),
             Size = readAt<uint32_t>(Entry, 24),
             Offset = readAt<uint32_t>(Entry, 42),
             NameSize = readAt<uint16_t>(Entry, 28),
             ExtraSize = readAt<uint16_t>(Entry, 30);
    readWideFields(Entry.substr(EntryBytes + NameSize, ExtraSize),
                   {&Size, &StoredSize, &Offset});
    StringRef Own = Bytes.substr(Offset);
    uint64_t Data =
        MemberBytes + readAt<uint16_t>(Own, 26) + readAt<uint16_t>(Own, 28);
    if (!Entry.starts_with(EntryMagic) || !Own.starts_with(MemberMagic) ||
        !holdsRange(Own, Data, StoredSize) || StoredSize > Unclaimed)
      return createStringError("entry " + Twine(Members.size() + 1) +
                               " of the ZIP file is damaged");
    Unclaimed -= StoredSize;
    Members.push_back({Entry.substr(EntryBytes, NameSize),
                       Own.substr(Data, StoredSize), Size,
                       readAt<uint32_t>(Entry, 16), readAt<uint16_t>(Entry, 10),
                       readAt<uint16_t>(Entry, 8)});
    Entry = Entry.substr(EntryBytes + NameSize + ExtraSize +
                         readAt<uint16_t>(Entry, 32));
  }
  return Members;
}

// Whether all of Out was filled.
static bool inflateInto(StringRef In, MutableArrayRef<char> Out) {
  z_stream Stream = {};
  if (inflateInit2(&Stream, -MAX_WBITS) != Z_OK)
    return false;
  Stream.next_in = const_cast<Bytef *>(In.bytes_begin());
  Stream.next_out = reinterpret_cast<Bytef *>(Out.data());
  for (int Status = Z_OK; Status == Z_OK && Stream.total_out != Out.size();) {
    Stream.avail_in = std::min<uint64_t>(In.size() - Stream.total_in, UINT_MAX);
    Stream.avail_out =
        std::min<uint64_t>(Out.size() - Stream.total_out, UINT_MAX);
    Status = inflate(&Stream, Z_NO_FLUSH);
  }
  inflateEnd(&Stream);
  return Stream.total_out == Out.size();
}

Expected<std::unique_ptr<MemoryBuffer>>
ZipMember::expand(uint64_t Limit) const {
  constexpr uint16_t AsItIs = 0, Deflated = 8, Encrypted = 1;
  // The most that deflate can make of one byte.
  constexpr uint64_t MaxRatio = 1032;
  if ((Method != AsItIs && Method != Deflated) || (Flags & Encrypted))
    return createStringError(
        "the member is encrypted, or compressed otherwise than by deflate");
  uint64_t Wanted = std::min(Size, Limit);
  if (Wanted > MaxMemberBytes)
    return createStringError("the member is over the limit of 16 GiB");
  if (Size > Stored.size() * (Method == Deflated ? MaxRatio : 1))
    return createStringError("the member states an impossible size");
  auto Out = WritableMemoryBuffer::getNewUninitMemBuffer(Wanted);
  if (!Out)
    return createStringError("there is not enough memory for the member");
  if (Method == AsItIs)
    copy(Stored.take_front(Wanted), Out->getBufferStart());
  if ((Method == Deflated && !inflateInto(Stored, Out->getBuffer())) ||
      (Wanted == Size &&
       crc32_z(0, reinterpret_cast<const Bytef *>(Out->getBufferStart()),
               Size) != Checksum))
    return createStringError("the member is damaged");
  return Out;
}

} // namespace nvptx_passes
