// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A linked file is judged by its fatbins, as if it were being linked again.

#include "Remedies.h"

#include "Binary/Link/Estimate.h"
#include "Binary/Object/ArchiveEdit.h"
#include "Binary/Object/Cubin.h"
#include "Support/JSONFile.h"
#include "Support/JSONText.h"
#include "Support/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <list>

using namespace llvm;

namespace nvptx_passes {

namespace {
/// The finished code in some files: not what a device link is yet to see.
struct FinishedCode {
  /// Returns whether --fold takes such a file.
  bool add(MemoryBufferRef File);
  void addFatbin(const Fatbin &Code, const HostVariables *Host);

  uint64_t Bytes = 0;
  /// For each of the Inputs, the file that --fold would be given; or none.
  std::vector<StringRef> FoldedIn;
  std::vector<PoolingInput> Inputs;
  std::list<Fatbin> Fatbins;
  std::list<std::string> Wrapped;
  std::list<HostVariables> Hosts;
  std::list<EditableArchive> Archives;
};
} // namespace

void FinishedCode::addFatbin(const Fatbin &Code, const HostVariables *Host) {
  Inputs.push_back({&Fatbins.emplace_back(Code), "",
                    Host ? "" : "no host file registers it", Host});
}

bool FinishedCode::add(MemoryBufferRef File) {
  StringRef Contents = File.getBuffer();
  if (Cubin::looksLike(Contents)) {
    Bytes += Contents.size();
    addFatbin(
        cantFail(Fatbin::read(Wrapped.emplace_back(Fatbin::ofCubin(Contents)))),
        nullptr);
    return true;
  }
  if (Fatbin::looksLike(Contents))
    return !errorToBool(Fatbin::readEach(Contents, [&](const Fatbin &One) {
      Bytes += One.Bytes.size();
      addFatbin(One, nullptr);
      return Error::success();
    }));
  if (EditableArchive::looksLike(Contents)) {
    EditableArchive &Archive = Archives.emplace_back();
    if (errorToBool(EditableArchive::read(File).moveInto(Archive)))
      return false;
    for (const EditableArchive::Member &Member : Archive.Members)
      add({Member.Bytes, Member.Name});
    return !Archive.isThin();
  }
  bool IsObject = HostObject::looksLike(Contents);
  if (auto Host = expectedToOptional(HostObject::read(Contents))) {
    // A linked file no longer shows which variables the host reaches.
    Hosts.push_back(IsObject ? HostVariables(*Host) : HostVariables());
    for (const EmbeddedFatbin &One : Host->Fatbins)
      if (!One.IsRelocatable) {
        Bytes += One.Code.Bytes.size();
        addFatbin(One.Code, &Hosts.back());
      }
  }
  return IsObject;
}

static std::string shellWord(StringRef Path) {
  std::string Word = (Path.starts_with("-") ? "./" : "") + Path.str();
  if (all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("+,-./:=_").contains(C);
      }))
    return Word;
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

Remedies Remedies::estimate(ArrayRef<InputFile> Files) {
  FinishedCode Code;
  for (const InputFile &File : Files) {
    bool CanFold = Code.add(*File.Bytes) && File.IsOnDisk;
    Code.FoldedIn.resize(Code.Inputs.size(),
                         CanFold ? StringRef(File.Name) : "");
  }
  Remedies Result{Code.Bytes, {}};
  std::optional<EstimatedSavings> Savings =
      expectedToOptional(estimateSavings(Code.Inputs));
  if (!Savings || !Code.Bytes)
    return Result;

  Remedy Fold{"fold", 0, "kernel-dups --fold --in-place"},
      Compile{
          "compile", 0,
          "nvcc-once nvcc ...  # or clang++ -fpass-plugin=NVPTXPasses.so ..."};
  StringRef Last;
  for (auto [Path, Bytes] : zip_equal(Code.FoldedIn, Savings->ByFolding)) {
    Compile.SavedBytes += Bytes;
    if (Path.empty() || !Bytes)
      continue;
    Fold.SavedBytes += Bytes;
    if (std::exchange(Last, Path) != Path)
      Fold.Command += " " + shellWord(Path);
  }
  if (Fold.SavedBytes)
    Result.All.push_back(Fold);
  Result.All.push_back(Compile);
  if (any_of(Code.Inputs, std::mem_fn(&PoolingInput::Host)))
    Result.All.push_back(
        {"link", Savings->ByPooling, "link-once LINKER-COMMAND"});
  return Result;
}

std::string Remedies::text() const {
  if (All.empty())
    return "";
  std::string Text = formatv("of {0:N} bytes of device code as it is stored, "
                             "each of these would save about:\n",
                             DeviceBytes);
  for (const Remedy &One : All)
    Text += formatv("{0,15:N} {1,5:F1}%  {2}\n", One.SavedBytes,
                    100.0 * double(One.SavedBytes) / double(DeviceBytes),
                    printable(One.Command));
  return Text;
}

void Remedies::writeJSON(json::OStream &J) const {
  J.attribute("stored_device_bytes", DeviceBytes);
  writeObjects(J, "remedies", All, [](json::OStream &J, const Remedy &One) {
    J.attribute("name", One.Name);
    J.attribute("saved_bytes", One.SavedBytes);
    J.attribute("command", asUTF8(One.Command));
  });
}

} // namespace nvptx_passes
