// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Nearly all the time of strong compression goes into choosing the matches, at
// about 2 MB a second, and nvcc has spent it already. A match of the old frame
// is used again if both of its ends are still there:
//
//   old   A B C A'     A' repeats A, 3 parts back
//   new   A C A'       A' repeats A, 2 parts back
//
// A quick compression supplies the matches for whatever has changed. The result
// is expanded and compared, so a mistake here could only cost time.

#include "Binary/Link/Recompress.h"

#include "Binary/Link/ZstdMatches.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/xxhash.h"

#if LLVM_ENABLE_ZSTD
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>
#endif

using namespace llvm;

namespace nvptx_passes {

namespace {
/// Bytes that the old and the new contents have in common.
struct CommonRun {
  uint32_t Old, New, Length;
};
} // namespace

static uint32_t commonPrefix(StringRef A, StringRef B) {
  return std::mismatch(A.begin(), A.end(), B.begin(), B.end()).first -
         A.begin();
}

// In the order of New. Most follow each other in Old too, so that is where the
// search for each begins.
static std::vector<CommonRun> commonRuns(StringRef Old, StringRef New) {
  constexpr size_t Stride = 64, Candidates = 8, Shortest = 1024;
  auto HashAt = [](StringRef Bytes, size_t At) {
    return uint32_t(xxh3_64bits(Bytes.substr(At, Stride)));
  };
  std::vector<std::pair<uint32_t, uint32_t>> Anchors;
  for (size_t At = 0; At + Stride <= Old.size(); At += Stride)
    Anchors.emplace_back(HashAt(Old, At), At);
  sort(Anchors);

  std::vector<CommonRun> Runs;
  uint32_t OldEnd = 0, NewEnd = 0;
  for (uint32_t At = 0; At + Stride <= New.size();) {
    uint32_t Hash = HashAt(New, At);
    CommonRun Best = {};
    auto Try = [&](uint32_t From) {
      size_t First =
          lower_bound(Anchors, std::pair(Hash, From)) - Anchors.begin();
      for (auto [Same, Start] :
           ArrayRef(Anchors).slice(First).take_front(Candidates)) {
        if (Same != Hash)
          return;
        if (uint32_t Length = commonPrefix(Old.substr(Start), New.substr(At));
            Length > Best.Length)
          Best = {Start, At, Length};
      }
    };
    Try(OldEnd);
    Try(0);
    if (Best.Length < Shortest) {
      At += 1 + Best.Length / Stride * Stride / 2;
      continue;
    }
    while (Best.New > NewEnd && Best.Old &&
           Old[Best.Old - 1] == New[Best.New - 1])
      Best = {Best.Old - 1, Best.New - 1, Best.Length + 1};
    Runs.push_back(Best);
    OldEnd = Best.Old + Best.Length;
    At = NewEnd = Best.New + Best.Length;
  }
  return Runs;
}

namespace {
struct MatchMerger {
  void addRun(const CommonRun &Run);
  uint32_t newDistanceOf(const ZstdMatch &Match, uint32_t Start) const;
  /// Takes the quick matches from Done to \p End.
  void fillUpTo(uint32_t End);

  StringRef New;
  const ZstdMatches &Strong, &Quick;
  /// In the order of the old contents.
  std::vector<CommonRun> Sources;
  ZstdMatches Out = {};
  uint32_t Done = 0;
  /// How many bytes were left to the quick matches.
  uint64_t Filled = 0;
};
} // namespace

void MatchMerger::fillUpTo(uint32_t End) {
  if (End == Done)
    return;
  constexpr uint32_t Shortest = 4;
  auto Next = partition_point(Quick.Matches, [&](const ZstdMatch &One) {
    return One.Start + One.Length <= Done;
  });
  for (; Next != Quick.Matches.end() && Next->Start < End; ++Next) {
    uint32_t Start = std::max(Next->Start, Done),
             Length = std::min(Next->Start + Next->Length, End) - Start;
    if (Length >= Shortest)
      Out.Matches.push_back({Start, Length, Next->Distance});
  }
  Filled += End - std::exchange(Done, End);
}

// Of Match, once it is at Start; 0 if what it repeats has gone.
uint32_t MatchMerger::newDistanceOf(const ZstdMatch &Match,
                                    uint32_t Start) const {
  auto Holds = [&](uint32_t Distance) {
    return Distance != 0 && Distance <= Start &&
           New.substr(Start, Match.Length) ==
               New.substr(Start - Distance, Match.Length);
  };
  // A short match may hold at its old distance by chance, but is cheaper at the
  // distance of its neighbours.
  uint32_t From = Match.Start - Match.Distance;
  auto After = partition_point(
      Sources, [&](const CommonRun &Run) { return Run.Old <= From; });
  uint32_t Distance = After == Sources.begin()
                          ? 0
                          : Start - (From - After[-1].Old + After[-1].New);
  return Holds(Distance)         ? Distance
         : Holds(Match.Distance) ? Match.Distance
                                 : 0;
}

void MatchMerger::addRun(const CommonRun &Run) {
  uint32_t OldEnd = Run.Old + Run.Length, Shift = Run.New - Run.Old;
  for (auto End = upper_bound(Strong.BlockEnds, Run.Old);
       End != Strong.BlockEnds.end() && *End <= OldEnd; ++End)
    Out.BlockEnds.push_back(*End + Shift);
  // Each match comes with the literals before it.
  uint32_t Literals = Run.Old;
  for (auto Next = partition_point(Strong.Matches,
                                   [&](const ZstdMatch &One) {
                                     return One.Start + One.Length <= Run.Old;
                                   });
       Next != Strong.Matches.end() && Next->Start < OldEnd; ++Next) {
    uint32_t Start = std::max(Next->Start, Run.Old),
             End = std::min(Next->Start + Next->Length, OldEnd);
    ZstdMatch Part = {Start, End - Start, Next->Distance};
    if (uint32_t Distance =
            Part.Length < 3 ? 0 : newDistanceOf(Part, Start + Shift)) {
      fillUpTo(Literals + Shift);
      Out.Matches.push_back({Start + Shift, Part.Length, Distance});
      Done = End + Shift;
    }
    Literals = End;
  }
}

#if LLVM_ENABLE_ZSTD
// A match that crosses the end of a block is split there.
static std::vector<ZSTD_Sequence> asSequences(const ZstdMatches &All,
                                              uint32_t Size) {
  std::vector<ZSTD_Sequence> Sequences;
  auto Next = All.Matches.begin();
  for (uint32_t At = 0; At != Size;) {
    auto Wanted = upper_bound(All.BlockEnds, At);
    uint32_t End =
        std::min<uint32_t>(At + ZSTD_BLOCKSIZE_MAX,
                           Wanted == All.BlockEnds.end() ? Size : *Wanted);
    for (; Next != All.Matches.end() && Next->Start < End; ++Next) {
      uint32_t Start = std::max(Next->Start, At),
               Stop = std::min(Next->Start + Next->Length, End);
      if (Stop - Start >= ZSTD_MINMATCH_MIN)
        Sequences.push_back(
            {Next->Distance, Start - std::exchange(At, Stop), Stop - Start, 0});
      if (Next->Start + Next->Length > End)
        break;
    }
    Sequences.push_back({0, End - std::exchange(At, End), 0, 0});
  }
  return Sequences;
}

// Empty if libzstd refuses.
static std::string writeFrame(const ZstdMatches &All, StringRef Contents) {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> Context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  const std::pair<ZSTD_cParameter, int> Settings[] = {
      {ZSTD_c_compressionLevel, 19},
      {ZSTD_c_windowLog, ZSTD_WINDOWLOG_LIMIT_DEFAULT},
      // It has nothing to search for.
      {ZSTD_c_hashLog, ZSTD_HASHLOG_MIN},
      {ZSTD_c_chainLog, ZSTD_CHAINLOG_MIN},
      {ZSTD_c_minMatch, ZSTD_MINMATCH_MIN},
      {ZSTD_c_blockDelimiters, ZSTD_sf_explicitBlockDelimiters}};
  for (auto [Parameter, Value] : Settings)
    if (!Context ||
        ZSTD_isError(ZSTD_CCtx_setParameter(Context.get(), Parameter, Value)))
      return "";
  std::vector<ZSTD_Sequence> Sequences = asSequences(All, Contents.size());
  std::string Frame(ZSTD_compressBound(Contents.size()), '\0');
  size_t Size = ZSTD_compressSequences(
      Context.get(), Frame.data(), Frame.size(), Sequences.data(),
      Sequences.size(), Contents.data(), Contents.size());
  Frame.resize(ZSTD_isError(Size) ? 0 : Size);
  return Frame;
}
#else
static std::string writeFrame(const ZstdMatches &, StringRef) { return ""; }
#endif

std::optional<std::string> recompress(StringRef OldFrame, StringRef Old,
                                      StringRef New) {
  // No match may reach further back than every reader of zstd allows.
  constexpr size_t MaxBytes = 1 << 27;
  std::optional<ZstdMatches> Strong = ZstdMatches::of(OldFrame);
  if (!Strong || New.size() > MaxBytes || !compression::zstd::isAvailable())
    return std::nullopt;
  SmallVector<uint8_t, 0> Buffer;
  compression::zstd::compress(arrayRefFromStringRef(New), Buffer,
                              /*Level=*/9);
  std::optional<ZstdMatches> Quick = ZstdMatches::of(toStringRef(Buffer));
  if (!Quick)
    return std::nullopt;

  std::vector<CommonRun> Runs = commonRuns(Old, New);
  MatchMerger Merger{New, *Strong, *Quick, Runs};
  stable_sort(Merger.Sources,
              [](CommonRun A, CommonRun B) { return A.Old < B.Old; });
  for (const CommonRun &Run : Runs)
    Merger.addRun(Run);
  Merger.fillUpTo(New.size());
  // The result is about 1% larger than that of a new search, and more so when
  // much is left to the quick matches.
  if (Merger.Filled > New.size() / 5)
    return std::nullopt;
  std::string Frame = writeFrame(Merger.Out, New);
  // Then the old frame was not a strong one.
  if (Frame.size() > Buffer.size())
    return toStringRef(Buffer).str();
  if (Frame.empty() ||
      errorToBool(compression::zstd::decompress(arrayRefFromStringRef(Frame),
                                                Buffer, New.size())) ||
      toStringRef(Buffer) != New)
    return std::nullopt;
  return Frame;
}

Expected<std::string> encodeEdited(const FatbinImage &Packed, StringRef Old,
                                   StringRef New) {
  constexpr size_t SlowBytes = 256 << 10;
  if (Packed.hidesRepeats() && New.size() > std::max(SlowBytes, Old.size() / 2))
    if (std::optional<std::string> Frame = recompress(Packed.Payload, Old, New))
      return Packed.withPayload(*Frame, New.size());
  return Packed.encode(New);
}

} // namespace nvptx_passes
