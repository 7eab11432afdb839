// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// libFuzzer targets for the readers; FUZZ_READER picks one. Besides not
// crashing, whatever is written from an accepted input must be readable again,
// and a restored kernel must equal its twin.

#include "Binary/Folding/CodeFolder.h"
#include "Binary/Folding/CubinCut.h"
#include "Binary/Folding/CubinTwins.h"
#include "Binary/Folding/Scan.h"
#include "Binary/Link/DeviceLinks.h"
#include "Binary/Link/LinkerCommand.h"
#include "Binary/Link/Recompress.h"
#include "Binary/Link/RuntimeObject.h"
#include "Binary/Link/ZstdMatches.h"
#include "Binary/Object/ArchiveEdit.h"
#include "Binary/Object/Fatbin.h"
#include "Binary/PTX/Parser.h"
#include "Binary/PTX/Rename.h"
#include "kernel-dups/Zip.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace nvptx_passes;

namespace {
struct Scanner : ImageVisitor {
  Error onImage(const DeviceImage &Image) override {
    return scanImage(Image).takeError();
  }
};
} // namespace

static bool scans(StringRef Bytes) {
  Scanner Visitor;
  return !errorToBool(walkImages({Bytes, ""}, Visitor));
}

[[maybe_unused]] static void fuzzPTX(StringRef Text) {
  PTXParser Parser(Text, PTXDialect::InlineAsm);
  while (Parser.next()) {
  }
  consumeError(Parser.error());
  if (auto Same = expectedToOptional(
          renameOuterSymbols(Text, [](StringRef Name) { return Name.str(); })))
    if (*Same != Text)
      abort();
  std::optional<PTXModule> M = expectedToOptional(PTXModule::read(Text));
  if (!M)
    return;
  scans(Text);
  if (ReducedPTX Reduced = cutTwins(*M); !Reduced.Cut.empty())
    if (StringRef(Reduced.Text).count('\n') != Text.count('\n'))
      abort();
}

// Nothing if the kernel is missing.
static std::optional<std::string> contentsOf(const Cubin &C, StringRef Name) {
  for (const CubinKernel &Kernel : C.Kernels)
    if (Kernel.Name == Name)
      return describeKernel(C, Kernel) + C.code(Kernel).Data.str();
  return std::nullopt;
}

static void checkRestoredTwin(StringRef Bytes, const Cubin &C) {
  constexpr StringLiteral Twin = "addedTwin";
  // In PTX, each entry has a name, and one of its own.
  StringRef Kept = C.Kernels.back().Name;
  if (Kept.empty() || Bytes.contains(Twin))
    return;
  auto Nothing = std::make_shared<PTXClosure>();
  std::optional<std::string> Restored = expectedToOptional(
      restoreTwins(Bytes, CutEntry{Twin, Kept, Nothing, Nothing}));
  if (!Restored)
    return;
  std::optional<Cubin> Read = expectedToOptional(Cubin::read(*Restored));
  if (!Read || Read->Kernels.size() != C.Kernels.size() + 1 ||
      Read->Kernels.back().Name != Twin ||
      contentsOf(*Read, Twin) != contentsOf(*Read, Kept))
    abort();
}

[[maybe_unused]] static void fuzzCubin(StringRef Bytes) {
  std::optional<Cubin> C = expectedToOptional(Cubin::read(Bytes));
  if (!C)
    return;
  scans(Bytes);
  if (auto Folded =
          expectedToOptional(CodeFolder(LayoutPolicy::Any).fold(Bytes)))
    if (errorToBool(ElfImage::read(*Folded).takeError()))
      abort();
  if (!C->Kernels.empty())
    checkRestoredTwin(Bytes, *C);
}

// Also what holds fatbins: objects and archives.
[[maybe_unused]] static void fuzzFatbin(StringRef Bytes) {
  // A thin archive names files of this machine.
  if (Bytes.contains("!<thin>"))
    return;
  scans(Bytes);
  auto Folded = expectedToOptional(CodeFolder(LayoutPolicy::Any).fold(Bytes));
  if (Folded && Fatbin::looksLike(Bytes) &&
      errorToBool(Fatbin::read(*Folded).takeError()))
    abort();
}

// Two of one fatbin have every kernel in common, so each is cut and pooled.
static NewBytes pooledWithItself(const Fatbin &Code,
                                 const HostVariables &Host = {}) {
  std::optional<Pooling> Moves = expectedToOptional(
      poolKernels({{&Code, "", "", &Host}, {&Code, "", "", &Host}}));
  return Moves ? Moves->Remainders[0].Code : std::nullopt;
}

static void fuzzObject(StringRef Bytes) {
  std::optional<HostObject> Object =
      expectedToOptional(HostObject::read(Bytes));
  if (!Object || errorToBool(Object->edited().takeError()))
    return;
  consumeError(trimDeviceLinkInputs(&*Object));
  for (EmbeddedFatbin &One : Object->Fatbins) {
    One.Replacement = pooledWithItself(One.Code, HostVariables(*Object));
    makeBorrower(*Object, One, 0);
  }
  consumeError(Object->write().takeError());
}

// What link-once reads: fatbins, objects, archives and the linker's arguments.
[[maybe_unused]] static void fuzzLink(StringRef Bytes) {
  parallel::strategy = hardware_concurrency(1);
  if (std::optional<Fatbin> Code = expectedToOptional(Fatbin::read(Bytes))) {
    if (NewBytes Rest = pooledWithItself(*Code); Rest && !scans(*Rest))
      abort();
  } else if (HostObject::looksLike(Bytes)) {
    fuzzObject(Bytes);
  } else if (Bytes.starts_with("!<arch>")) {
    auto Archive = expectedToOptional(EditableArchive::read({Bytes, ""}));
    if (!Archive)
      return;
    for (EditableArchive::Member &One : Archive->Members)
      One.Replacement = One.Bytes.str() + "odd";
    consumeError(Archive->write().takeError());
  } else if (!Bytes.contains('@')) {
    // With that, it would read files of this machine.
    SmallVector<StringRef> Words;
    Bytes.split(Words, ' ');
    if (auto Command = expectedToOptional(LinkerCommand::parse(
            std::vector<std::string>(Words.begin(), Words.end()))))
      Command->argumentsWith(Command->Output);
  }
}

// The input serves as a frame, and then as contents from which a part is cut.
[[maybe_unused]] static void fuzzZstd(StringRef Bytes) {
  std::string Rest =
      (Bytes.take_front(Bytes.size() / 3) + Bytes.substr(Bytes.size() / 2))
          .str();
  SmallVector<uint8_t, 0> Frame, Expanded;
  compression::zstd::compress(arrayRefFromStringRef(Bytes), Frame,
                              1 + Bytes.size() % 19);
  std::optional<ZstdMatches> Own = ZstdMatches::of(toStringRef(Frame));
  if (!Own || Own->BlockEnds.back() != Bytes.size())
    abort();
  for (auto [Start, Length, Distance] : Own->Matches)
    if (Bytes.substr(Start, Length) != Bytes.substr(Start - Distance, Length))
      abort();
  for (StringRef Old : {Bytes, toStringRef(Frame)})
    if (std::optional<std::string> New = recompress(Old, Bytes, Rest))
      if (errorToBool(compression::zstd::decompress(arrayRefFromStringRef(*New),
                                                    Expanded, Rest.size())) ||
          toStringRef(Expanded) != Rest)
        abort();
}

[[maybe_unused]] static void fuzzZip(StringRef Bytes) {
  if (auto Members = expectedToOptional(readZip(Bytes)))
    for (const ZipMember &Member : *Members)
      for (uint64_t Limit : {uint64_t(7), Member.Size})
        consumeError(Member.expand(Limit).takeError());
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  FUZZ_READER({Data, Size});
  return 0;
}
