// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/kernel-report.md has the format.

#include "Measure/Report/CodeReport.h"

#include "Arch/Registers.h"
#include "Support/Files.h"
#include "Support/JSONFile.h"
#include "Support/JSONText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr JSONFormat CodeFormat{"kernel-report", 1,
                                       "a report of a build", "report"};
static constexpr StringLiteral CodeExtension = ".kernels.json";

Advice boundsAdvice(const KernelCode &Kernel, unsigned Wanted,
                    PTXTarget Target) {
  return {Advice::LaunchBounds,
          formatv("The tuned code wants {0} registers, and was held back so "
                  "that large blocks still launch. If yours have at most {1} "
                  "threads, add __launch_bounds__({1}).",
                  Wanted, largestBlock(Target, Wanted)),
          Kernel.Place};
}

static void writePlace(json::OStream &J, const SourceLine &Place) {
  J.attribute("file", asUTF8(Place.File));
  J.attribute("line", Place.Line);
}

static bool mapPlace(json::ObjectMapper &O, SourceLine &Place) {
  return O.map("file", Place.File) && mapSmall(O, "line", Place.Line);
}

static void writeFigures(json::OStream &J, StringRef Key,
                         const CodeFigures &Figures) {
  J.attributeObject(Key, [&] {
    for (auto [Name, Figure] : FigureKeys)
      J.attribute(Name, Figures.*Figure);
  });
}

static bool fromJSON(const json::Value &V, CodeFigures &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && all_of(FigureKeys, [&](auto Row) {
           return mapSmall(O, Row.first, Out.*Row.second);
         });
}

static void writeAdvice(json::OStream &J, const Advice &Given) {
  J.attribute("kind", Given.Kind);
  J.attribute("text", Given.Text);
  writePlace(J, Given.Place);
}

static bool fromJSON(const json::Value &V, Advice &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("kind", Out.Kind) && O.map("text", Out.Text) &&
         mapPlace(O, Out.Place);
}

static bool fromJSON(const json::Value &V, KernelTiming &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("launches", Out.Launches) &&
         O.map("total_ns", Out.TotalNanoseconds) &&
         O.map("speed_up", Out.SpeedUp);
}

static void writeKernelCode(json::OStream &J, const KernelCode &Kernel) {
  J.attribute("name", asUTF8(Kernel.Name));
  J.attribute("symbol", asUTF8(Kernel.Symbol));
  writePlace(J, Kernel.Place);
  writeFigures(J, "stock", Kernel.Stock);
  writeFigures(J, "ours", Kernel.Ours);
  writeRow(J, "rewrites", Kernel.Rewrites);
  writeRow(J, "repairs", Kernel.Repairs);
  writeObjects(J, "advice", Kernel.Advised, writeAdvice);
  if (const std::optional<KernelTiming> &Timing = Kernel.Timing)
    J.attributeObject("time", [&] {
      J.attribute("launches", Timing->Launches);
      J.attribute("total_ns", Timing->TotalNanoseconds);
      if (Timing->SpeedUp)
        J.attribute("speed_up", *Timing->SpeedUp);
    });
}

static bool fromJSON(const json::Value &V, KernelCode &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("name", Out.Name) && O.map("symbol", Out.Symbol) &&
         mapPlace(O, Out.Place) && O.map("stock", Out.Stock) &&
         O.map("ours", Out.Ours) && O.map("rewrites", Out.Rewrites) &&
         O.map("repairs", Out.Repairs) && O.map("advice", Out.Advised) &&
         O.map("time", Out.Timing);
}

static void writeUnit(json::OStream &J, const CompiledUnit &Unit) {
  J.attribute("source", asUTF8(Unit.Source));
  J.attribute("object", asUTF8(Unit.Object));
  J.attribute("arch", Unit.Architecture);
  if (!Unit.LeftToNvcc.empty())
    J.attribute("left_to_nvcc", asUTF8(Unit.LeftToNvcc));
  writeObjects(J, "kernels", Unit.Kernels, writeKernelCode);
}

static bool fromJSON(const json::Value &V, CompiledUnit &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("source", Out.Source) && O.map("object", Out.Object) &&
         O.map("arch", Out.Architecture) &&
         O.mapOptional("left_to_nvcc", Out.LeftToNvcc) &&
         O.map("kernels", Out.Kernels);
}

std::string CodeReport::toJSON() const {
  return CodeFormat.text(
      [&](json::OStream &J) { writeObjects(J, "units", Units, writeUnit); });
}

Error CodeReport::read(StringRef Path) {
  ErrorOr<std::set<std::string>> Files = sys::fs::is_directory(Path)
                                             ? filesIn(Path, CodeExtension)
                                             : std::set{Path.str()};
  if (!Files)
    return createFileError(Path, Files.getError());
  for (const std::string &File : *Files) {
    std::vector<CompiledUnit> More;
    if (Error E = CodeFormat.read(
            File, [&](json::ObjectMapper &O) { return O.map("units", More); }))
      return E;
    move(More, std::back_inserter(Units));
  }
  return Error::success();
}

Error CodeReport::store(StringRef Folder, StringRef Source,
                        const Twine &Key) const {
  constexpr size_t LongestStem = 64;
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  return writeFileWhole(
      (Folder + "/" + sys::path::stem(Source).take_front(LongestStem) + "-" +
       utohexstr(xxh3_64bits((Source + "\n" + Key).str())) + CodeExtension)
          .str(),
      toJSON());
}

} // namespace nvptx_passes
