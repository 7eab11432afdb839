// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each module's facts are one file, named for its contents.

#include "Measure/Tuning/TrialFolder.h"

#include "Support/Files.h"
#include "Support/JSONFile.h"
#include "Support/JSONText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr JSONFormat FactsFormat{"kernel-facts", 1,
                                        "a description of kernels", "facts"};
static constexpr std::pair<StringLiteral, std::string KernelFacts::*> Texts[] =
    {{"symbol", &KernelFacts::Symbol},
     {"arch", &KernelFacts::Architecture},
     {"hash", &KernelFacts::Hash},
     {"entry", &KernelFacts::Entry},
     {"code", &KernelFacts::Code}};
static constexpr std::pair<StringLiteral, bool KernelFacts::*> Traits[] = {
    {"loops", &KernelFacts::HasLoops},
    {"shared", &KernelFacts::UsesShared},
    {"local_or_const", &KernelFacts::UsesLocalOrConst},
    {"wide", &KernelFacts::IsWide},
    {"may_be_capped", &KernelFacts::MayBeCapped},
    {"may_be_bounded", &KernelFacts::MayBeBounded}};

std::optional<TrialFolder> TrialFolder::ofThisProcess() {
  const char *Path = getenv(Variable);
  return Path && *Path ? std::optional(TrialFolder{Path}) : std::nullopt;
}

static void writeField(json::OStream &J, const FieldFacts &Field) {
  J.attribute("parameter", Field.Place.first);
  J.attribute("offset", Field.Place.second);
  J.attribute("bytes", Field.Bytes);
  J.attribute("pointer", Field.IsPointer);
}

static bool fromJSON(const json::Value &V, FieldFacts &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && mapSmall(O, "parameter", Out.Place.first) &&
         mapSmall(O, "offset", Out.Place.second) &&
         mapSmall(O, "bytes", Out.Bytes) && O.map("pointer", Out.IsPointer) &&
         ((Out.Bytes >= 1 && Out.Bytes <= 8) ||
          reject(P, "expected 1 to 8 bytes"));
}

static void writeFacts(json::OStream &J, const KernelFacts &Kernel) {
  for (auto [Key, Text] : Texts)
    J.attribute(Key, asUTF8(Kernel.*Text));
  for (auto [Key, Trait] : Traits)
    J.attribute(Key, Kernel.*Trait);
  J.attribute("source", asUTF8(Kernel.Source));
  J.attribute("dimensions", Kernel.Dimensions);
  writeRow(J, "rewrites", Kernel.Rewrites);
  writeObjects(J, "fields", Kernel.Fields, writeField);
}

static bool fromJSON(const json::Value &V, KernelFacts &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  auto Read = [&](auto Row) { return O.map(Row.first, Out.*Row.second); };
  return O && all_of(Texts, Read) && all_of(Traits, Read) &&
         O.mapOptional("source", Out.Source) &&
         mapSmall(O, "dimensions", Out.Dimensions) &&
         O.map("rewrites", Out.Rewrites) && O.map("fields", Out.Fields);
}

Error TrialFolder::addFacts(ArrayRef<KernelFacts> Kernels) const {
  std::string Text = FactsFormat.text([&](json::OStream &J) {
    writeObjects(J, "kernels", Kernels, writeFacts);
  });
  return writeFileWhole(
      factsFolder() + "/" + utohexstr(xxh3_64bits(Text)) + ".json", Text);
}

Expected<std::vector<KernelFacts>> TrialFolder::readFacts() const {
  ErrorOr<std::set<std::string>> Files = filesIn(factsFolder(), ".json");
  std::vector<KernelFacts> All, OfModule;
  // Not every way of copying a folder keeps an empty one.
  if (Files.getError() == std::errc::no_such_file_or_directory)
    return All;
  if (!Files)
    return createFileError(factsFolder(), Files.getError());
  for (const std::string &File : *Files) {
    if (Error E = FactsFormat.read(File, [&](json::ObjectMapper &O) {
          return O.map("kernels", OfModule);
        }))
      return E;
    append_range(All, OfModule);
  }
  return All;
}

} // namespace nvptx_passes
