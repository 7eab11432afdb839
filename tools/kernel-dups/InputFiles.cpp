// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A file counts by its first bytes, whatever its name.

#include "InputFiles.h"

#include "Binary/Object/ArchiveEdit.h"
#include "Binary/Object/Fatbin.h"
#include "Binary/PTX/Module.h"
#include "Support/Files.h"
#include "Support/Names.h"
#include "Zip.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace nvptx_passes {

// Other kinds of ELF file, such as firmware, hold nothing that can be read.
static bool mayHoldDeviceCode(StringRef Start) {
  return Start.starts_with("\177ELF\2\1") || Fatbin::looksLike(Start) ||
         EditableArchive::looksLike(Start) ||
         PTXModule::looksLike(withoutByteOrderMark(Start));
}

static Error forEachMember(const InputFile &Wheel,
                           function_ref<Error(InputFile)> Take) {
  Expected<std::vector<ZipMember>> Members = readZip(Wheel.Bytes->getBuffer());
  if (!Members)
    return createFileError(Wheel.Name, Members.takeError());
  for (const ZipMember &Member : *Members) {
    // Enough for the comments with which PTX begins.
    constexpr uint64_t StartBytes = 4096;
    std::string Name = Wheel.Name + "(" + printable(Member.Name.str()) + ")";
    auto Bytes = Member.expand(StartBytes);
    if (Bytes && !mayHoldDeviceCode((*Bytes)->getBuffer()))
      continue;
    if (Bytes)
      Bytes = Member.expand(Member.Size);
    if (!Bytes)
      return createFileError(Name, Bytes.takeError());
    // Its members would be looked for on this machine.
    if ((*Bytes)->getBuffer().starts_with("!<thin>"))
      continue;
    if (Error E = Take({Name, std::move(*Bytes), false}))
      return E;
  }
  return Error::success();
}

static Error readInputFile(const std::string &Path, bool IsNamed,
                           function_ref<Error(InputFile)> Take) {
  InputFile File{Path, nullptr, Path != "-"};
  if (Error E = readFile(Path).moveInto(File.Bytes))
    return E;
  StringRef Bytes = File.Bytes->getBuffer();
  if (looksLikeZip(Bytes) && (IsNamed || StringRef(Path).ends_with(".whl")))
    return forEachMember(File, Take);
  return IsNamed || mayHoldDeviceCode(Bytes) ? Take(std::move(File))
                                             : Error::success();
}

Error forEachInputFile(const std::string &Path,
                       function_ref<Error(InputFile)> Take) {
  if (Path == "-" || !sys::fs::is_directory(Path))
    return readInputFile(Path, /*IsNamed=*/true, Take);
  std::set<std::string> Paths;
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator
           Entry(Path, EC, /*follow_symlinks=*/false),
       End;
       Entry != End && !EC; Entry.increment(EC))
    if (Entry->type() == sys::fs::file_type::regular_file)
      Paths.insert(Entry->path());
  if (EC)
    return createFileError(Path, EC);
  for (const std::string &One : Paths)
    if (Error E = readInputFile(One, /*IsNamed=*/false, Take))
      return E;
  return Error::success();
}

} // namespace nvptx_passes
