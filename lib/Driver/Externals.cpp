// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Symbols are looked for in the PTX, since the back end adds and removes calls.

#include "Driver/Externals.h"

#include "IR/Compat.h"
#include "PTX/Entries.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace nvptx_passes {

static Expected<std::string> findLibdevice(StringRef Ptxas) {
  SmallString<128> Real;
  if (!Ptxas.empty() && !sys::fs::real_path(Ptxas, Real))
    for (StringRef Program : {Ptxas, Real.str()})
      if (std::string Path = (sys::path::parent_path(Program) +
                              "/../nvvm/libdevice/libdevice.10.bc")
                                 .str();
          sys::fs::exists(Path))
        return Path;
  return createStringError(
      "no libdevice was found beside ptxas; give its path");
}

Error linkLibdevice(Module &M, StringRef Given, StringRef Ptxas) {
  Expected<std::string> Path =
      Given == "auto" ? findLibdevice(Ptxas) : Given.str();
  if (!Path)
    return Path.takeError();
  auto File = readFile(*Path);
  if (!File)
    return File.takeError();
  auto Library = getOwningLazyBitcodeModule(std::move(*File), M.getContext());
  if (!Library)
    return createFileError(*Path, Library.takeError());
  (*Library)->setTargetTriple(M.getTargetTriple());
  (*Library)->setDataLayout(M.getDataLayout());
  auto Hide = [](Module &Linked, const StringSet<> &Added) {
    internalizeModule(Linked, [&](const GlobalValue &Value) {
      return !Added.contains(Value.getName());
    });
  };
  if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded, Hide))
    return createStringError("'" + *Path + "' cannot be linked");
  return Error::success();
}

std::string describeUnresolved(StringRef PTX) {
  std::optional<PTXModule> M = PTX.contains(".extern")
                                   ? expectedToOptional(PTXModule::read(PTX))
                                   : std::nullopt;
  if (!M)
    return "";
  std::vector<const PTXItem *> Defined;
  for (const PTXItem &Item : M->Items)
    if (!Item.IsExtern)
      Defined.push_back(&Item);
  std::vector<StringRef> Names;
  for (const PTXItem *Item : PTXReferences(*M).reachedFrom(Defined))
    if (Item->IsExtern && Item->Kind != PTXItem::SharedVariable &&
        !is_contained({"vprintf", "malloc", "free", "__assertfail"},
                      Item->Name))
      Names.push_back(Item->Name);
  if (Names.empty())
    return "";
  bool IsMath =
      any_of(Names, [](StringRef Name) { return Name.starts_with("__nv_"); });
  return "unresolved: " + join(Names, ", ") +
         (IsMath ? "; link libdevice" : "");
}

} // namespace nvptx_passes
