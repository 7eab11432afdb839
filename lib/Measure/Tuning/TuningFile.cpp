// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a choice means is the business of Pipeline, which checks it.

#include "Measure/Tuning/TuningFile.h"

#include "Measure/Report/KernelName.h"
#include "Support/JSONFile.h"
#include "Support/JSONText.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr JSONFormat TuningFormat{"kernel-tune", 1, "a tuning file",
                                         "tuning"};

static void writeEntry(json::OStream &J, const TuningEntry &Entry) {
  J.attribute("name", asUTF8(kernelName(Entry.Symbol)));
  J.attribute("symbol", asUTF8(Entry.Symbol));
  J.attribute("arch", Entry.Architecture);
  J.attribute("hash", Entry.Hash);
  writeRow(J, "choice", Entry.Choice);
  for (StringRef Word : Entry.Choice)
    if (Word.consume_front("max-block="))
      J.attribute(
          "caution",
          ("a launch with more than " + Word + " threads is refused").str());
  if (Entry.SpeedUp > 0) {
    J.attributeBegin("speed_up");
    J.rawValue(formatv("{0:F2}", Entry.SpeedUp).str());
    J.attributeEnd();
  }
}

static void writeFile(json::OStream &J, const FileForNvcc &File) {
  J.attribute("file", asUTF8(File.Path));
  J.attribute("arch", File.Architecture);
}

std::string FileForNvcc::pathFrom(StringRef TuningPath) const {
  SmallString<128> Full = sys::path::parent_path(TuningPath);
  sys::path::append(Full, Path);
  return sys::path::is_absolute(Path) ? Path : Full.str().str();
}

std::string TuningFile::toJSON() const {
  return TuningFormat.text([&](json::OStream &J) {
    if (!Device.empty())
      J.attribute("device", asUTF8(Device));
    writeObjects(J, "kernels", Kernels, writeEntry);
    if (!NvccFiles.empty())
      writeObjects(J, "nvcc_files", NvccFiles, writeFile);
  });
}

static bool fromJSON(const json::Value &V, FileForNvcc &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("file", Out.Path) && O.map("arch", Out.Architecture);
}

static bool fromJSON(const json::Value &V, TuningEntry &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<std::string> Words;
  if (!O || !O.map("symbol", Out.Symbol) || !O.map("arch", Out.Architecture) ||
      !O.map("hash", Out.Hash) || !O.map("choice", Words))
    return false;
  Out.Choice.insert(Words.begin(), Words.end());
  Out.SpeedUp = V.getAsObject()->getNumber("speed_up").value_or(0);
  return true;
}

Expected<TuningFile> TuningFile::read(StringRef Path) {
  TuningFile File;
  if (Error E = TuningFormat.read(Path, [&](json::ObjectMapper &O) {
        return O.map("kernels", File.Kernels) &&
               O.mapOptional("nvcc_files", File.NvccFiles);
      }))
    return E;
  std::set<std::tuple<StringRef, StringRef, StringRef>> Keys;
  for (auto [Index, Entry] : enumerate(File.Kernels))
    if (!Keys.emplace(Entry.Symbol, Entry.Architecture, Entry.Hash).second)
      return createFileError(
          Path, createStringError("a second choice for one kernel at "
                                  "tuning.kernels[" +
                                  Twine(Index) + "]"));
  return File;
}

} // namespace nvptx_passes
