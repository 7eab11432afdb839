// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows RFC 8878, and passes over the literals, of which only the number
// matters here.

#include "Binary/Link/ZstdMatches.h"

#include "Binary/Object/Bytes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <array>

using namespace llvm;

namespace nvptx_passes {

// At most 32 of them; those outside Bytes are zeros.
static uint32_t bitsAt(StringRef Bytes, int64_t First, unsigned Count) {
  uint64_t Word = 0;
  StringRef Rest = First < 0 ? "" : Bytes.substr(First / 8, sizeof(Word));
  if (Rest.size() == sizeof(Word))
    Word = readAt<uint64_t>(Rest, 0);
  else
    copy(Rest, reinterpret_cast<char *>(&Word));
  return (Word >> (First & 7)) & maskTrailingOnes<uint64_t>(Count);
}

namespace {
/// The table of a finite-state entropy code.
struct EntropyTable {
  struct State {
    uint8_t Symbol, Bits;
    uint16_t Next;
  };

  /// A count of -1 is a symbol that is rarer than any other.
  void build(ArrayRef<int16_t> Counts, unsigned NewLog);
  /// Takes its description off \p Bytes.
  bool read(StringRef &Bytes, unsigned MaxLog, unsigned Symbols);

  unsigned Log = 0;
  std::vector<State> States;
};

struct FrameReader {
  bool readTables(StringRef &Block);
  bool readBlock(StringRef Block);
  uint32_t distanceOf(uint32_t Code, bool HasLiterals);

  ZstdMatches Out = {};
  uint64_t Position = 0;
  /// For literal lengths, distances and match lengths.
  std::array<EntropyTable, 3> Tables = {};
  std::array<uint32_t, 3> RecentDistances = {1, 4, 8};
};
} // namespace

void EntropyTable::build(ArrayRef<int16_t> Counts, unsigned NewLog) {
  Log = NewLog;
  unsigned Size = 1 << Log, Common = Size, At = 0;
  States.assign(Size, {});
  for (auto [Symbol, Count] : enumerate(Counts))
    if (Count < 0)
      States[--Common].Symbol = Symbol;
  SmallVector<unsigned, 64> Ranks;
  for (auto [Symbol, Count] : enumerate(Counts)) {
    Ranks.push_back(std::abs(Count));
    for (int Left = Count; Left > 0; --Left) {
      States[At].Symbol = Symbol;
      do
        At = (At + Size / 2 + Size / 8 + 3) % Size;
      while (At >= Common);
    }
  }
  for (State &One : States) {
    unsigned Rank = Ranks[One.Symbol]++;
    One.Bits = Log - Log2_32(Rank);
    One.Next = (Rank << One.Bits) - Size;
  }
}

bool EntropyTable::read(StringRef &Bytes, unsigned MaxLog, unsigned Symbols) {
  int64_t At = 4;
  unsigned NewLog = bitsAt(Bytes, 0, 4) + 5, Left = 1 << NewLog;
  SmallVector<int16_t, 64> Counts;
  while (Left != 0 && Counts.size() < Symbols && NewLog <= MaxLog) {
    // The smallest values take one bit less.
    unsigned Bits = Log2_32(Left + 1), Short = (2 << Bits) - Left - 2,
             Value = bitsAt(Bytes, At, Bits);
    bool IsLong = Value >= Short;
    if (IsLong && bitsAt(Bytes, At + Bits, 1))
      Value += (1 << Bits) - Short;
    At += Bits + IsLong;
    Left -= std::abs(Counts.emplace_back(int(Value) - 1));
    for (unsigned Zeros = Value == 1 ? 3 : 0; Zeros == 3; At += 2)
      Counts.append(Zeros = bitsAt(Bytes, At, 2), 0);
  }
  if (Left != 0 || Counts.size() > Symbols)
    return false;
  Bytes = Bytes.substr(divideCeil(At, 8));
  build(Counts, NewLog);
  return true;
}

// clang-format off
static constexpr int16_t
    UsualLiteralCounts[] = {
        4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2,
        2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1},
    UsualDistanceCounts[] = {
        1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        -1, -1, -1, -1, -1},
    UsualMatchCounts[] = {
        1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        -1, -1, -1, -1, -1, -1, -1};
// The extra bits of the codes for long lengths. Each range follows the last.
static constexpr uint8_t
    LiteralBits[] = {1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14,
                     15, 16},
    MatchBits[] = {1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14,
                   15, 16};
// clang-format on

bool FrameReader::readTables(StringRef &Block) {
  enum { Usual, OneSymbol, Described, AsBefore };
  static const struct {
    ArrayRef<int16_t> UsualCounts;
    unsigned UsualLog, MaxLog, Symbols;
  } Kinds[] = {{UsualLiteralCounts, 6, 9, 36},
               {UsualDistanceCounts, 5, 8, 32},
               {UsualMatchCounts, 6, 9, 53}};
  auto Modes = readAt<uint8_t>(Block, 0);
  Block = Block.substr(1);
  for (auto [Index, Table, Kind] : enumerate(Tables, Kinds)) {
    unsigned Mode = (Modes >> (6 - 2 * Index)) & 3;
    if (Mode == Usual) {
      Table.build(Kind.UsualCounts, Kind.UsualLog);
    } else if (Mode == OneSymbol) {
      Table = {0, {{readAt<uint8_t>(Block, 0), 0, 0}}};
      Block = Block.substr(1);
    }
    if ((Mode == Described && !Table.read(Block, Kind.MaxLog, Kind.Symbols)) ||
        Table.States.empty() || Table.States[0].Symbol >= Kind.Symbols)
      return false;
  }
  return true;
}

uint32_t FrameReader::distanceOf(uint32_t Code, bool HasLiterals) {
  auto &Recent = RecentDistances;
  unsigned Place = Code > 3 ? 3 : Code - HasLiterals;
  uint32_t Distance = Code > 3    ? Code - 3
                      : Place < 3 ? Recent[Place]
                                  : Recent[0] - 1;
  for (Place = std::min(Place, 2U); Place != 0; --Place)
    Recent[Place] = Recent[Place - 1];
  return Recent[0] = Distance;
}

// Takes the literals off the Block, and returns their number.
static uint32_t skipLiterals(StringRef &Block) {
  bool IsCoded = bitsAt(Block, 1, 1), IsOneByte = bitsAt(Block, 0, 2) == 1;
  unsigned Format = bitsAt(Block, 2, 2);
  bool IsShort = !IsCoded && Format % 2 == 0;
  unsigned First = IsShort ? 3 : 4, Bits = IsShort ? 5
                                           : !IsCoded
                                               ? 8 + 4 * Format
                                               : std::max(10U, 6 + 4 * Format);
  uint32_t Count = bitsAt(Block, First, Bits),
           Stored = IsCoded     ? bitsAt(Block, First + Bits, Bits)
                    : IsOneByte ? 1
                                : Count;
  Block = Block.substr((First + Bits * (1 + IsCoded)) / 8 + Stored);
  return Count;
}

bool FrameReader::readBlock(StringRef Block) {
  uint32_t Literals = skipLiterals(Block), First = bitsAt(Block, 0, 8),
           Count = First < 128   ? First
                   : First < 255 ? (First - 128) << 8 | bitsAt(Block, 8, 8)
                                 : bitsAt(Block, 8, 16) + 0x7f00;
  Block = Block.substr(1 + (First >= 128) + (First == 255));
  if (Count && (!readTables(Block) || Block.empty() || !Block.back()))
    return false;

  // These bits are read from the end, where a 1 marks their start.
  int64_t At =
      Count ? 8 * (Block.size() - 1) + Log2_32(uint8_t(Block.back())) : 0;
  auto Take = [&](unsigned Bits) { return bitsAt(Block, At -= Bits, Bits); };
  auto TakeLength = [&](unsigned Code, unsigned Plain, ArrayRef<uint8_t> Bits) {
    if (Code < Plain)
      return Code;
    unsigned Base = Plain;
    for (unsigned Earlier : Bits.take_front(Code - Plain))
      Base += 1 << Earlier;
    return Base + Take(Bits[Code - Plain]);
  };
  std::array<EntropyTable::State, 3> States = {};
  for (uint32_t Done = 0; Done != Count && Position < MaxImageBytes; ++Done) {
    for (size_t Index : Done ? std::array{0, 2, 1} : std::array{0, 1, 2}) {
      const EntropyTable &Table = Tables[Index];
      States[Index] = Table.States[States[Index].Next +
                                   Take(Done ? States[Index].Bits : Table.Log)];
    }
    uint32_t Code = (1U << States[1].Symbol) + Take(States[1].Symbol),
             Length = 3 + TakeLength(States[2].Symbol, 32, MatchBits),
             Before = TakeLength(States[0].Symbol, 16, LiteralBits);
    if (Before > Literals)
      return false;
    Literals -= Before;
    Out.Matches.push_back(
        {uint32_t(Position + Before), Length, distanceOf(Code, Before != 0)});
    Position += Before + Length;
  }
  Position += Literals;
  return At == 0;
}

std::optional<ZstdMatches> ZstdMatches::of(StringRef Frame) {
  constexpr uint32_t Magic = 0xfd2fb528;
  bool IsOneSegment = bitsAt(Frame, 37, 1),
       HasDictionary = bitsAt(Frame, 32, 2);
  unsigned SizeField = bitsAt(Frame, 38, 2);
  if (bitsAt(Frame, 0, 32) != Magic || HasDictionary)
    return std::nullopt;
  Frame = Frame.substr(5 + !IsOneSegment +
                       (SizeField ? 1 << SizeField : unsigned(IsOneSegment)));
  FrameReader Reader;
  for (bool IsLast = false; !IsLast;) {
    enum { Raw, OneByte, Compressed };
    unsigned Kind = bitsAt(Frame, 1, 2), Size = bitsAt(Frame, 3, 21),
             Stored = Kind == OneByte ? 1 : Size;
    if (!holdsRange(Frame, 3, Stored) || Kind > Compressed)
      return std::nullopt;
    if (Kind == OneByte && Size > 3)
      Reader.Out.Matches.push_back(
          {uint32_t(Reader.Position + 1), Size - 1, 1});
    if (Kind != Compressed)
      Reader.Position += Size;
    if ((Kind == Compressed && !Reader.readBlock(Frame.substr(3, Size))) ||
        Reader.Position >= MaxImageBytes)
      return std::nullopt;
    Reader.Out.BlockEnds.push_back(Reader.Position);
    IsLast = bitsAt(Frame, 0, 1);
    Frame = Frame.drop_front(3 + Stored);
  }
  return std::move(Reader.Out);
}

} // namespace nvptx_passes
