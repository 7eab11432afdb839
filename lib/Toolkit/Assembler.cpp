// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptxas gets as little as will give the same answer: one of each set of twins,
// and no entry that nobody asked about.

#include "Toolkit/Assembler.h"

#include "Object/Cubin.h"
#include "PTX/Entries.h"
#include "Share/PTXTwins.h"
#include "Toolkit/Ptxas.h"

using namespace llvm;

namespace nvptx_passes {

bool Assembler::isRelocatable() const {
  return is_contained(Flags, "-c") || is_contained(Flags, "--compile-only");
}

static Expected<StringMap<Resources>> resourcesIn(StringRef Bytes) {
  Expected<Cubin> C = Cubin::read(Bytes);
  if (!C)
    return C.takeError();
  std::optional<unsigned> Info = C->Elf.find(".nv.info");
  auto Attributes = readAttributes(Info ? C->Elf.Sections[*Info].Data : "");
  if (!Attributes)
    return Attributes.takeError();
  StringMap<Resources> Result;
  for (const CubinAttribute &Attribute : *Attributes) {
    if (!Attribute.describesFunction())
      continue;
    Resources &Own = Result[C->symbolName(Attribute.symbol())];
    auto Value = readAt<uint32_t>(Attribute.Bytes.take_back(4), 0);
    if (Attribute.Kind == CubinAttribute::RegisterCount)
      Own.Registers = Value;
    else if (Attribute.Kind == CubinAttribute::FrameSize)
      Own.StackBytes = Value;
  }
  return Result;
}

Expected<StringMap<Resources>>
Assembler::measure(StringRef PTX, ArrayRef<StringRef> Names) const {
  Expected<PTXModule> Whole = PTXModule::read(PTX);
  if (!Whole)
    return Whole.takeError();
  ReducedPTX Reduced =
      isRelocatable() || Whole->HasDebugInfo ? ReducedPTX() : cutTwins(*Whole);
  DenseMap<StringRef, StringRef> KeptFor;
  for (const CutEntry &Entry : Reduced.Cut)
    KeptFor[Entry.Name] = Entry.Kept;
  SmallVector<StringRef> Measured;
  for (StringRef Name : Names)
    Measured.push_back(KeptFor.contains(Name) ? KeptFor[Name] : Name);
  Expected<PTXModule> M =
      PTXModule::read(Reduced.Cut.empty() ? PTX : StringRef(Reduced.Text));
  if (!M)
    return M.takeError();

  SmallVector<StringRef> Command{"--gpu-name", M->Target};
  append_range(Command, Flags);
  Expected<Assembled> Done =
      runPtxas(Program, Command, withOnlyEntries(*M, Measured));
  if (!Done)
    return Done.takeError();
  Expected<StringMap<Resources>> Found = resourcesIn(Done->Cubin);
  if (!Found)
    return Found.takeError();

  StringMap<Resources> Result;
  PTXReferences References(*M);
  for (auto [Name, Stored] : zip(Names, Measured)) {
    Resources &Own = Result[Name] = Found->lookup(Stored);
    if (Own.Registers == 0 || !M->find(Stored))
      return createStringError("ptxas gives no register count for '" + Name +
                               "'");
    // The device linker gives a caller the registers of its largest callee.
    if (isRelocatable())
      for (const PTXItem *Callee : References.reachedFrom(M->find(Stored)))
        Own.Registers =
            std::max(Own.Registers, Found->lookup(Callee->Name).Registers);
  }
  return Result;
}

} // namespace nvptx_passes
