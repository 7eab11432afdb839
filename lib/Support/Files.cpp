#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace nvptx_passes {

Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return std::move(*Buffer);
}

// A stream that is destroyed with an error pending aborts the process.
static std::error_code writeAll(raw_fd_ostream &OS, StringRef Contents) {
  OS << Contents;
  OS.flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  return EC;
}

std::error_code writeAll(int FD, StringRef Contents) {
  raw_fd_ostream OS(FD, /*shouldClose=*/false);
  return writeAll(OS, Contents);
}

static Error writeInPlace(StringRef Path, StringRef Contents) {
  std::error_code EC;
  raw_fd_ostream OS(Path, EC);
  if (!EC)
    EC = writeAll(OS, Contents);
  return EC ? createFileError(Path, EC) : Error::success();
}

Error writeFileWhole(StringRef Path, StringRef Contents) {
  // Renaming over a device or a pipe would replace it.
  sys::fs::file_status Status;
  if (Path == "-" ||
      (!sys::fs::status(Path, Status) && sys::fs::is_other(Status)))
    return writeInPlace(Path, Contents);

  SmallString<128> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  auto Temp = sys::fs::TempFile::create(Target + ".tmp-%%%%%%%%");
  if (!Temp)
    return createFileError(Path, Temp.takeError());
  raw_fd_ostream OS(Temp->FD, /*shouldClose=*/false);
  if (std::error_code EC = writeAll(OS, Contents)) {
    consumeError(Temp->discard());
    return createFileError(Path, EC);
  }
  if (Error E = Temp->keep(Target))
    return createFileError(Path, std::move(E));
  return Error::success();
}

} // namespace nvptx_passes
