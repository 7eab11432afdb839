// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With gcc, a process has one copy of such a variable, even if it opens each
// library on its own, as Python does. clang's symbols are only weak, and LLVM
// has no way to ask for more.

#include "Nvcc/UniqueSymbols.h"

#include "Binary/Object/Symbols.h"
#include "Support/Files.h"

using namespace llvm;

namespace nvptx_passes {

Error makeVariablesUnique(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<ElfImage> Object = ElfImage::read((*File)->getBuffer());
  if (!Object)
    return Object.takeError();
  SymbolEditor Table(*Object);
  bool Changed = false;
  for (auto [Index, Symbol] : enumerate(Table.Symbols)) {
    // Not the compiler's own tables, nor what the source has made weak.
    StringRef Name = Table.nameOf(Symbol);
    if (Symbol.getBinding() != ELF::STB_WEAK || Name.starts_with("_ZT") ||
        Name.starts_with("DW.ref.") ||
        !is_contained({ELF::STT_OBJECT, ELF::STT_TLS}, Symbol.getType()) ||
        !(Object->Sections[Object->sectionOf(Symbol, Index)].Header.sh_flags &
          ELF::SHF_GROUP))
      continue;
    Symbol.setBinding(ELF::STB_GNU_UNIQUE);
    Changed = true;
  }
  if (!Changed)
    return Error::success();
  Object->Header.e_ident[ELF::EI_OSABI] = ELF::ELFOSABI_GNU;
  Table.write(*Object);
  Expected<std::string> Bytes = Object->write();
  return Bytes ? writeFileWhole(Path, *Bytes) : Bytes.takeError();
}

} // namespace nvptx_passes
