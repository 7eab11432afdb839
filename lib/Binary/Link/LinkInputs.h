// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The objects and archives of one link that have device code, as copies in
// memory that can be changed.

#ifndef NVPTX_PASSES_BINARY_LINK_LINKINPUTS_H
#define NVPTX_PASSES_BINARY_LINK_LINKINPUTS_H

#include "Binary/Link/LinkReport.h"
#include "Binary/Link/LinkerCommand.h"
#include "Binary/Object/ArchiveEdit.h"
#include "Binary/Object/HostObject.h"
#include "llvm/Support/MemoryBuffer.h"
#include <list>

namespace nvptx_passes {

struct LinkObject {
  HostObject Object;
  /// "lib.a(one.o)" or "one.o".
  std::string Place;
  /// Its position in its archive.
  size_t Member;
};

struct LinkFile {
  /// Whether the linker takes only those of its objects that are needed.
  bool isLazy() const;
  bool isChanged() const;
  llvm::Expected<std::string> write();

  /// A file may be named several times.
  std::vector<LinkerCommand::File> Mentions;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  std::optional<EditableArchive> Archive;
  std::vector<LinkObject> Objects;
};

struct LinkInputs {
  /// Files for another \p Machine are the linker's to skip or refuse.
  static llvm::Expected<LinkInputs> read(const LinkerCommand &Command,
                                         unsigned Machine);

  /// Forgets the objects of lazy files whose fatbins are not in \p Linked, the
  /// result of the link as it was asked for.
  void keepObjectsIn(llvm::StringRef Linked);
  /// Changes the objects so that each kernel is in the link once.
  /// \p Runtime is the compiled code that registers kernels that have moved.
  /// Returns an object to link too, before the first input that has changed; it
  /// may be empty.
  llvm::Expected<std::string> rewrite(llvm::StringRef Runtime,
                                      LinkReport &Report);

  std::list<LinkFile> Files;
  /// An input that can ask the driver for the module of a kernel, and so for
  /// its neighbours; empty if there is none.
  std::string AsksForModules;
};

} // namespace nvptx_passes

#endif
