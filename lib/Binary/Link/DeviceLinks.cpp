// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The object of a device link names the wrapper of each of its inputs.

#include "Binary/Link/DeviceLinks.h"

#include "Binary/Folding/PTXCut.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace nvptx_passes {

static bool isLinkedAlready(const FatbinImage &Input, const Fatbin &Linked) {
  return Input.isCubin() && any_of(Linked.Images, [&](const FatbinImage &One) {
           return One.isCubin() && One.sm() == Input.sm() &&
                  One.smSuffix() == Input.smSuffix();
         });
}

// The driver picks an image of each input; Choice says among what.
static Expected<std::string> withoutEarlierEntries(const FatbinImage &Image,
                                                   const std::string &Choice,
                                                   StringSet<> &Earlier) {
  SmallVector<uint8_t, 0> Buffer;
  Expected<StringRef> Text = Image.contents(Buffer);
  if (!Text)
    return Text.takeError();
  Expected<PTXModule> M = PTXModule::read(Text->rtrim('\0'));
  if (!M)
    return M.takeError();
  std::vector<PTXEntry> Entries;
  if (whyNotCuttable(*M).empty())
    Entries = describeEntries(*M, /*OnlyCandidates=*/false);
  std::string Context = Choice + Image.description() + describeSurroundings(*M);
  std::vector<const PTXEntry *> Repeats;
  for (const PTXEntry &Entry : Entries)
    if (Entry.Item->Text.starts_with(".weak") && tieOf(Entry).empty() &&
        Entry.Closure->Variables.empty() &&
        Entry.Closure->DriverFunctions.empty() &&
        !Earlier
             .insert(Context + '\0' + Entry.Item->Name.str() + '\0' +
                     Entry.Closure->Form)
             .second)
      Repeats.push_back(&Entry);
  if (Repeats.empty())
    return Image.stored().str();
  return Image.encode(
      withoutEntries(*M, Repeats, [](StringRef) { return false; }) + '\0');
}

static Error trimInput(EmbeddedFatbin &Input, const Fatbin &Linked,
                       StringSet<> &Earlier) {
  std::string Choice, Images;
  for (const FatbinImage &Image : Input.Code.Images) {
    if (!Image.isCubin() && !Image.isPTX())
      return Error::success();
    Choice += Image.description();
  }
  for (const FatbinImage &Image : Input.Code.Images) {
    if (isLinkedAlready(Image, Linked))
      continue;
    Expected<std::string> New =
        Image.isPTX() ? withoutEarlierEntries(Image, Choice, Earlier)
                      : Image.stored().str();
    if (!New)
      return New.takeError();
    Images += *New;
  }
  if (size_t Old = Input.Code.storedImages().size();
      Images.size() < Old && (Old - Images.size()) % 8 == 0)
    Input.Replacement = Input.Code.withImages(Images);
  return Error::success();
}

Error trimDeviceLinkInputs(ArrayRef<HostObject *> Objects) {
  // A name that is defined or linked twice leads to nothing.
  StringMap<EmbeddedFatbin *> Inputs;
  StringMap<unsigned> Uses;
  for (HostObject *Object : Objects) {
    for (EmbeddedFatbin &One : Object->Fatbins)
      if (One.IsRelocatable && !One.WrapperName.empty())
        if (auto [Known, IsNew] = Inputs.try_emplace(One.WrapperName, &One);
            !IsNew)
          Known->second = nullptr;
    for (StringRef Name : Object->Undefined)
      if (Name.starts_with("__fatbinwrap"))
        ++Uses[Name];
  }
  for (const HostObject *Object : Objects) {
    if (Object->Fatbins.size() != 1 ||
        Object->Fatbins[0].Wrapped != Wrapper::DeviceLinked)
      continue;
    StringSet<> Earlier;
    for (StringRef Name : Object->Undefined)
      if (EmbeddedFatbin *Input = Inputs.lookup(Name); Input && Uses[Name] == 1)
        if (Error E = trimInput(*Input, Object->Fatbins[0].Code, Earlier))
          return within("in " + Name, std::move(E));
  }
  return Error::success();
}

} // namespace nvptx_passes
