// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// libFuzzer targets for the readers; FUZZ_READER picks one. Besides not
// crashing, whatever is written from an accepted input must be readable again.

#include "Object/Fatbin.h"
#include "PTX/Parser.h"
#include "PTX/Rename.h"
#include "Share/CubinRestore.h"
#include "Share/Fold.h"
#include "Share/Scan.h"

using namespace llvm;
using namespace nvptx_passes;

namespace {
struct Ignore : ScanListener {
  void onImage(const ScannedImage &) override {}
  Error onOther(StringRef, StringRef) override { return Error::success(); }
};
} // namespace

static bool scans(StringRef Bytes) {
  Ignore Listener;
  return !errorToBool(scanFile({Bytes, ""}, Listener));
}

[[maybe_unused]] static void fuzzPTX(StringRef Text) {
  consumeError(parseStatements(Text, PTXDialect::InlineAsm).takeError());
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

[[maybe_unused]] static void fuzzCubin(StringRef Bytes) {
  std::optional<Cubin> C = expectedToOptional(Cubin::read(Bytes));
  if (!C)
    return;
  scans(Bytes);
  if (auto Folded = expectedToOptional(Folder(LayoutPolicy::Any).fold(Bytes)))
    if (errorToBool(ElfImage::read(*Folded).takeError()))
      abort();
  auto Nothing = std::make_shared<std::vector<const PTXItem *>>();
  if (!C->Kernels.empty())
    consumeError(restoreTwins(Bytes, CutEntry{"twin", C->Kernels.back().Name,
                                              Nothing, Nothing})
                     .takeError());
}

// Also what holds fatbins: objects and archives.
[[maybe_unused]] static void fuzzFatbin(StringRef Bytes) {
  // A thin archive names files of this machine.
  if (Bytes.contains("!<thin>"))
    return;
  scans(Bytes);
  auto Folded = expectedToOptional(Folder(LayoutPolicy::Any).fold(Bytes));
  if (Folded && Fatbin::looksLike(Bytes) &&
      errorToBool(Fatbin::read(*Folded).takeError()))
    abort();
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  FUZZ_READER({Data, Size});
  return 0;
}
