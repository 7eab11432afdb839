// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is not an object or an archive, such as a script, is left to the linker.

#include "Binary/Link/LinkInputs.h"

#include "Binary/Link/DeviceLinks.h"
#include "Binary/Link/RuntimeObject.h"
#include "Binary/Object/LTOSymbols.h"
#include "Support/Files.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral ModuleQueries[] = {"cuFuncGetModule",
                                                  "cuKernelGetLibrary"};

bool LinkFile::isLazy() const {
  return Archive || all_of(Mentions, std::mem_fn(&LinkerCommand::File::IsLazy));
}

bool LinkFile::isChanged() const {
  return any_of(Objects,
                [](const LinkObject &One) { return One.Object.isChanged(); });
}

Expected<std::string> LinkFile::write() {
  if (!Archive)
    return Objects[0].Object.write();
  for (const LinkObject &One : Objects)
    if (One.Object.isChanged())
      if (Error E = One.Object.write().moveInto(
              Archive->Members[One.Member].Replacement))
        return E;
  return Archive->write();
}

static Error addObject(LinkInputs &All, LinkFile &File, StringRef Bytes,
                       const std::string &Place, size_t Member,
                       unsigned Machine) {
  for (StringRef Name : ModuleQueries)
    if (bitcodeMayUse(Bytes, Name))
      All.AsksForModules = Place;
  if (!HostObject::looksLike(Bytes))
    return Error::success();
  Expected<HostObject> Object = HostObject::read(Bytes);
  // What could not be written again is found out before any work is done.
  if (Error E = Object ? Object->edited().takeError() : Object.takeError())
    return within(Place, std::move(E));
  for (StringRef Name : ModuleQueries)
    if (is_contained(Object->Undefined, Name) ||
        gimpleMayUse(Object->Elf, Name))
      All.AsksForModules = Place;
  if (!Object->Fatbins.empty() && Object->Elf.Header.e_machine == Machine)
    File.Objects.push_back({std::move(*Object), Place, Member});
  return Error::success();
}

// NVIDIA's libraries may find their kernels in ways that cannot be seen.
static bool isOfToolkit(StringRef Path) {
  SmallString<128> Runtime;
  if (sys::fs::real_path(Path, Runtime))
    return false;
  sys::path::remove_filename(Runtime);
  sys::path::append(Runtime, "libcudart_static.a");
  return sys::fs::exists(Runtime);
}

static Error addFile(LinkInputs &All, LinkFile &File, unsigned Machine) {
  const std::string &Path = File.Mentions[0].Path;
  if (Error E = readFile(Path).moveInto(File.Bytes))
    return E;
  StringRef Bytes = File.Bytes->getBuffer();
  if (!EditableArchive::looksLike(Bytes))
    return addObject(All, File, Bytes, Path, 0, Machine);
  if (isOfToolkit(Path))
    return Error::success();
  if (Error E = EditableArchive::read(*File.Bytes).moveInto(File.Archive))
    return createFileError(Path, std::move(E));
  for (auto [Index, Member] : enumerate(File.Archive->Members))
    if (Error E =
            addObject(All, File, Member.Bytes,
                      (Path + "(" + Member.Name + ")").str(), Index, Machine))
      // Even if it is damaged, the linker may never need it.
      return createStringError(toString(std::move(E)));
  return Error::success();
}

Expected<LinkInputs> LinkInputs::read(const LinkerCommand &Command,
                                      unsigned Machine) {
  LinkInputs All;
  std::map<sys::fs::UniqueID, LinkFile *> Known;
  for (const LinkerCommand::File &Input : Command.Inputs) {
    sys::fs::UniqueID Identity;
    if (std::error_code EC = sys::fs::getUniqueID(Input.Path, Identity))
      return createFileError(Input.Path, EC);
    LinkFile *&File = Known[Identity];
    if (!File)
      File = &All.Files.emplace_back();
    File->Mentions.push_back(Input);
  }
  for (auto File = All.Files.begin(); File != All.Files.end();) {
    if (Error E = addFile(All, *File, Machine))
      return E;
    bool MayBeLinkedTwice =
        Command.AllowsDuplicates && File->Mentions.size() > 1;
    File = File->Objects.empty() || MayBeLinkedTwice ? All.Files.erase(File)
                                                     : std::next(File);
  }
  return All;
}

void LinkInputs::keepObjectsIn(StringRef Linked) {
  DenseSet<StringRef> Present;
  while (!(Linked = Fatbin::search(Linked)).empty()) {
    std::optional<Fatbin> One = expectedToOptional(Fatbin::read(Linked));
    if (One)
      Present.insert(One->Bytes);
    Linked = Linked.drop_front(One ? One->Bytes.size() : 1);
  }
  for (LinkFile &File : Files)
    if (File.isLazy())
      erase_if(File.Objects, [&](const LinkObject &One) {
        return !Present.contains(One.Object.Fatbins[0].Code.Bytes);
      });
}

static StringRef whyFixed(const HostObject &Object,
                          const EmbeddedFatbin &Code) {
  if (Code.Wrapped == Wrapper::DeviceLinked)
    return "it comes from a device link";
  if (Code.Wrapped != Wrapper::Plain || !registersAsUsual(Object))
    return "its file does not register it in the usual way";
  return "";
}

static uint64_t deviceBytesOf(ArrayRef<HostObject *> Objects) {
  uint64_t Bytes = 0;
  for (const HostObject *Object : Objects)
    for (const EmbeddedFatbin &One : Object->Fatbins)
      Bytes +=
          One.Replacement ? One.Replacement->size() : One.Code.Bytes.size();
  return Bytes;
}

Expected<std::string> LinkInputs::rewrite(StringRef Runtime,
                                          LinkReport &Report) {
  std::string WhyAllFixed =
      AsksForModules + " can look for a kernel in the module of another";
  std::vector<HostObject *> Objects;
  std::list<HostVariables> Hosts;
  std::vector<PoolingInput> Whole;
  std::vector<std::pair<HostObject *, EmbeddedFatbin *>> Origins;
  for (LinkFile &File : Files)
    for (auto &[Object, Place, Member] : File.Objects) {
      if (Object.hasIR()) {
        Report.Notes.push_back(Place + ": it is left to LTO");
        continue;
      }
      Objects.push_back(&Object);
      Hosts.emplace_back(Object);
      for (EmbeddedFatbin &One : Object.Fatbins)
        if (!One.IsRelocatable) {
          Whole.push_back({&One.Code, Place,
                           AsksForModules.empty() ? whyFixed(Object, One)
                                                  : StringRef(WhyAllFixed),
                           &Hosts.back()});
          Origins.emplace_back(&Object, &One);
        }
    }
  Report.BytesBefore = deviceBytesOf(Objects);
  if (Objects.empty() && !Report.Notes.empty())
    Report.WhyUnchanged = "its objects with device code are left to LTO";

  if (Error E = trimDeviceLinkInputs(Objects))
    return E;
  Expected<Pooling> Moves = poolKernels(Whole);
  if (!Moves)
    return Moves.takeError();
  for (auto [Input, Origin, Rest] : enumerate(Origins, Moves->Remainders)) {
    Origin.second->Replacement = std::move(Rest.Code);
    for (const Pooling::Borrowing &Loan : Rest.Loans)
      Report.MovedCopies += Loan.NameHashes.size();
    if (!Rest.Loans.empty())
      makeBorrower(*Origin.first, *Origin.second, Input);
  }
  Report.BytesAfter = deviceBytesOf(Objects);
  for (const std::string &Pool : Moves->Pools)
    Report.BytesAfter += Pool.size();
  for (const auto &[Input, Name, Why, Bytes] : Moves->Kept)
    Report.Kept.push_back({Whole[Input].Place, Name, Why, Bytes});
  return Report.MovedCopies ? runtimeObject(Runtime, *Moves) : std::string();
}

} // namespace nvptx_passes
