// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes to a file beside the output, and renames it once it is whole.

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <climits>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace nvptx_passes {

Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return std::move(*Buffer);
}

std::error_code writeAll(int FD, StringRef Contents) {
  raw_fd_ostream OS(FD, /*shouldClose=*/false);
  OS << Contents;
  OS.flush();
  // A stream that is destroyed with an error pending aborts the process.
  std::error_code EC = OS.error();
  OS.clear_error();
  return EC;
}

static bool isInOwnDescriptors(StringRef Path) {
  SmallString<32> Folder, Descriptors;
  return !sys::fs::real_path(sys::path::parent_path(Path), Folder) &&
         !sys::fs::real_path("/proc/self/fd", Descriptors) &&
         Folder == Descriptors;
}

// Unlike real_path, this reaches a file that is yet to be made, and stops at a
// descriptor, whose link leads to a file that is already open.
static std::string followLinks(StringRef Path) {
  constexpr unsigned MaxLinks = 40;
  SmallString<128> Current = Path;
  for (unsigned I = 0; I != MaxLinks && !isInOwnDescriptors(Current); ++I) {
    char Buffer[PATH_MAX];
    ssize_t Size = readlink(Current.c_str(), Buffer, sizeof(Buffer));
    if (Size <= 0)
      break;
    StringRef Link(Buffer, Size);
    Current.truncate(sys::path::is_absolute(Link)
                         ? 0
                         : sys::path::parent_path(Current).size());
    sys::path::append(Current, Link);
  }
  return std::string(Current);
}

std::optional<int> descriptorNamedBy(StringRef Path) {
  std::string Target = followLinks(Path);
  if (int FD; isInOwnDescriptors(Target) &&
              !sys::path::filename(Target).getAsInteger(10, FD) && FD >= 0)
    return FD;
  return std::nullopt;
}

std::string absolutePath(StringRef Path) {
  SmallString<128> Whole = Path;
  if (!Path.empty())
    std::ignore = sys::fs::make_absolute(Whole);
  sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  return Whole.str().str();
}

ErrorOr<std::set<std::string>> filesIn(StringRef Folder, StringRef Ending) {
  std::set<std::string> Files;
  std::error_code EC;
  for (sys::fs::directory_iterator File(Folder, EC), End; !EC && File != End;
       File.increment(EC))
    if (StringRef(File->path()).ends_with(Ending))
      Files.insert(File->path());
  if (EC)
    return EC;
  return Files;
}

std::vector<std::string> lastLinesOf(StringRef Log) {
  constexpr size_t MostLines = 8;
  auto File = expectedToOptional(readFile(Log));
  SmallVector<StringRef> Lines;
  if (File)
    (*File)->getBuffer().split(Lines, '\n', -1, /*KeepEmpty=*/false);
  ArrayRef<StringRef> Last = ArrayRef(Lines).take_back(MostLines);
  return {Last.begin(), Last.end()};
}

// LLVM's TempFile would take each `%` in the folder's name for a blank to fill.
std::string temporaryPathIn(StringRef Folder) {
  SmallString<128> Name, Path = Folder;
  sys::fs::createUniquePath(".tmp-%%%%%%%%%%%%%%%%", Name,
                            /*MakeAbsolute=*/false);
  sys::path::append(Path, Name);
  return std::string(Path);
}

static std::error_code replaceFile(StringRef Path, StringRef Contents,
                                   const sys::fs::file_status &Old) {
  StringRef Folder = sys::path::parent_path(Path);
  std::string Temp = temporaryPathIn(Folder);
  bool Exists = sys::fs::exists(Old);
  unsigned Mode = Exists ? 0600 : 0666;
  // Where the file system can, the file has no name for a kill to leave behind.
  int FD = sys::fs::exists("/proc/self/fd")
               ? open((Folder.empty() ? "." : Folder.str()).c_str(),
                      O_TMPFILE | O_WRONLY | O_CLOEXEC, Mode)
               : -1;
  bool IsNameless = FD >= 0;
  if (!IsNameless)
    if (std::error_code EC = sys::fs::openFileForWrite(
            Temp, FD, sys::fs::CD_CreateNew, sys::fs::OF_None, Mode))
      return EC;
  sys::RemoveFileOnSignal(Temp);
  std::error_code EC = writeAll(FD, Contents);
  if (Exists) {
    // Not every user and file system can; the contents matter more.
    std::ignore =
        sys::fs::changeFileOwnership(FD, Old.getUser(), Old.getGroup());
    std::ignore =
        sys::fs::setPermissions(FD, Old.permissions() & sys::fs::all_all);
  }
  if (IsNameless && !EC &&
      linkat(AT_FDCWD, ("/proc/self/fd/" + std::to_string(FD)).c_str(),
             AT_FDCWD, Temp.c_str(), AT_SYMLINK_FOLLOW) != 0)
    EC = errnoAsErrorCode();
  if (close(FD) != 0 && !EC)
    EC = errnoAsErrorCode();
  if (!EC)
    EC = sys::fs::rename(Temp, Path);
  if (EC)
    std::ignore = sys::fs::remove(Temp);
  sys::DontRemoveFileOnSignal(Temp);
  return EC;
}

static std::error_code writeOutput(StringRef Path, StringRef Contents) {
  if (std::optional<int> FD =
          Path == "-" ? STDOUT_FILENO : descriptorNamedBy(Path))
    return writeAll(*FD, Contents);
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(Path, Status);
      EC && EC != std::errc::no_such_file_or_directory)
    return EC;
  if (!sys::fs::is_other(Status))
    return replaceFile(followLinks(Path), Contents, Status);
  // Renaming over a device or a pipe would replace it.
  int FD = -1;
  if (std::error_code EC = sys::fs::openFileForWrite(Path, FD))
    return EC;
  std::error_code EC = writeAll(FD, Contents);
  close(FD);
  return EC;
}

Error writeFileWhole(StringRef Path, StringRef Contents) {
  std::error_code EC = writeOutput(Path, Contents);
  return EC ? createFileError(Path, EC) : Error::success();
}

} // namespace nvptx_passes
