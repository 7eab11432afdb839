// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A block is limited by the kernel's registers, and by its launch bounds.

#include "Measure/Report/CodeFigures.h"

#include "Arch/Registers.h"
#include "Binary/PTX/Module.h"
#include "Binary/PTX/Tokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

static uint64_t threadBoundOf(const PTXItem &Entry) {
  PTXTokens Tokens(Entry.head());
  while (!Tokens.done()) {
    if (StringRef Token = Tokens.next();
        Token != ".maxntid" && Token != ".reqntid")
      continue;
    uint64_t Threads = 1, Size = 0;
    while (!Tokens.done() && to_integer(Tokens.next(), Size)) {
      Threads = SaturatingMultiply(Threads, Size);
      if (Tokens.done() || Tokens.next() != ",")
        break;
    }
    return Threads;
  }
  return MaxBlockThreads;
}

Expected<StringMap<CodeFigures>> figuresOf(StringRef PTX,
                                           const Assembler &Ptxas) {
  Expected<PTXModule> M = PTXModule::read(PTX);
  if (!M)
    return M.takeError();
  SmallVector<StringRef> Names;
  for (const PTXItem &Item : M->Items)
    if (Item.Kind == PTXItem::Entry && !Item.Body.empty())
      Names.push_back(Item.Name);
  StringMap<Resources> Measured;
  if (!Names.empty())
    if (Error E = Ptxas.measure(PTX, Names).moveInto(Measured))
      return E;
  StringMap<CodeFigures> All;
  for (const auto &[Name, Needs] : Measured)
    All[Name] = {
        Needs.Registers, Needs.stackBytes(), Needs.SpillBytes,
        Needs.Instructions,
        uint32_t(std::min<uint64_t>(
            threadBoundOf(*M->find(Name)),
            largestBlock(PTXTarget::named(M->Target), Needs.Registers)))};
  return All;
}

} // namespace nvptx_passes
