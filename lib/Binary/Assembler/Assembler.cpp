// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptxas gets as little as will give the same answer: one of each set of twins,
// and no entry that nobody asked about.

#include "Binary/Assembler/Assembler.h"

#include "Binary/Folding/PTXTwins.h"
#include "Binary/Object/Cubin.h"
#include "Binary/PTX/Entries.h"
#include "Toolkit/Ptxas.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

unsigned Resources::stackBytes() const {
  unsigned Sum = 0;
  for (const auto &Frame : Frames)
    Sum += Frame.second;
  return Sum;
}

void Assembler::addGivenFlags(ArrayRef<std::string> Given) {
  append_range(Flags, Given);
  FlagsAreKnown |= !Given.empty();
}

static bool hasFlag(const Assembler &Ptxas, ArrayRef<StringRef> Names) {
  return any_of(Ptxas.Flags, [&](StringRef Flag) {
    return is_contained(Names, Flag.split('=').first);
  });
}

bool Assembler::isRelocatable() const {
  return hasFlag(*this, {"-c", "--compile-only"});
}

bool Assembler::isWholeProgram() const {
  return FlagsAreKnown && !isRelocatable() &&
         !hasFlag(*this, {"-optf", "--options-file", "-ewp",
                          "--extensible-whole-program", "-astoolspatch",
                          "--compile-as-tools-patch"});
}

namespace {
struct Frame {
  unsigned Bytes = 0, SpillBytes = 0;
};
} // namespace

// The cubin of a whole program leaves out the frames of a recursion.
//   16 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads
static StringMap<Frame> framesIn(StringRef Log) {
  StringMap<Frame> Frames;
  while (!(Log = Log.split("Function properties for ").second).empty()) {
    auto [Name, Figures] = Log.split('\n');
    std::array<unsigned, 3> Bytes = {};
    StringRef Rest = Figures.split('\n').first;
    for (unsigned &Number : Bytes) {
      to_integer(Rest.ltrim().split(' ').first, Number, 10);
      Rest = Rest.split(',').second;
    }
    Frame &Largest = Frames[Name];
    Largest = {std::max(Largest.Bytes, Bytes[0]),
               std::max(Largest.SpillBytes, Bytes[1] + Bytes[2])};
  }
  return Frames;
}

// Without the NOPs that pad the code. Before Volta, every fourth word schedules
// the other three, and the padding is counted.
static StringMap<unsigned> instructionsIn(const Cubin &C) {
  constexpr unsigned Bytes = 16, OpcodeBits = 0xfff, Nop = 0x918;
  StringMap<unsigned> Counts;
  for (const CubinKernel &Kernel : C.Kernels) {
    StringRef Code = C.code(Kernel).Data;
    bool IsWide = C.target().hasWideInstructions();
    while (IsWide && Code.size() >= Bytes &&
           (readAt<uint16_t>(Code.take_back(Bytes), 0) & OpcodeBits) == Nop)
      Code = Code.drop_back(Bytes);
    Counts[Kernel.Name] = IsWide ? Code.size() / Bytes : Code.size() / 32 * 3;
  }
  return Counts;
}

// All of them, if there is a call through a pointer.
static SetVector<const PTXItem *>
mayRunFor(const PTXItem &Root, const PTXModule &M, PTXReferences &References) {
  SetVector<const PTXItem *> Reached = References.reachedFrom(&Root);
  if (any_of(Reached,
             [](auto *Item) { return Item->Body.contains(".callprototype"); }))
    for (const PTXItem &Item : M.Items)
      if (Item.Kind == PTXItem::Function)
        Reached.insert(&Item);
  return Reached;
}

static StringMap<unsigned> registersOf(const Cubin &C) {
  StringMap<unsigned> Result;
  for (const CubinAttribute &Attribute : C.moduleAttributes())
    if (Attribute.describesFunction() &&
        Attribute.Kind == CubinAttribute::RegisterCount)
      Result[C.symbolName(Attribute.symbol())] =
          readAt<uint32_t>(Attribute.Bytes.take_back(4), 0);
  return Result;
}

Expected<StringMap<unsigned>> registersIn(StringRef Bytes) {
  Expected<Cubin> C = Cubin::read(Bytes);
  if (!C)
    return C.takeError();
  return registersOf(*C);
}

Expected<StringMap<Resources>> Assembler::measure(StringRef PTX,
                                                  ArrayRef<StringRef> Names,
                                                  StringRef GPU) const {
  Expected<PTXModule> Whole = PTXModule::read(PTX);
  if (!Whole)
    return make_error<RefusedPTX>(toString(Whole.takeError()));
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
    return make_error<RefusedPTX>(toString(M.takeError()));

  SmallVector<StringRef> Command{"--gpu-name", GPU.empty() ? M->Target : GPU,
                                 "-v"};
  append_range(Command, Flags);
  Expected<Assembled> Done =
      runPtxas(Program, Command, withOnlyEntries(*M, Measured));
  if (!Done)
    return Done.takeError();
  Expected<Cubin> C = Cubin::read(Done->Cubin);
  if (!C)
    return make_error<RefusedPTX>(toString(C.takeError()));
  StringMap<unsigned> Registers = registersOf(*C),
                      Instructions = instructionsIn(*C);
  StringMap<Frame> Frames = framesIn(Done->Log);

  StringMap<Resources> Result;
  PTXReferences References(*M);
  for (auto [Name, Stored] : zip(Names, Measured)) {
    Resources &Own = Result[Name];
    Own.Registers = Registers.lookup(Stored);
    Own.Instructions = Instructions.lookup(Stored);
    const PTXItem *Root = M->find(Stored);
    if (Own.Registers == 0 || !Root)
      return make_error<RefusedPTX>("ptxas gives no register count for '" +
                                    Name + "'");
    // The device linker gives a caller the registers of its largest callee.
    if (isRelocatable())
      for (const PTXItem *Callee : References.reachedFrom(Root))
        Own.Registers = std::max(Own.Registers, Registers.lookup(Callee->Name));
    for (const PTXItem *Item : mayRunFor(*Root, *M, References))
      if (auto [Bytes, SpillBytes] = Frames.lookup(Item->Name); Bytes) {
        Own.SpillBytes += SpillBytes;
        // The back end respells the dot in the name of a copy.
        unsigned &Largest =
            Own.Frames[Item == Root ? "" : Item->Name.split("_$_").first];
        Largest = std::max(Largest, Bytes);
      }
  }
  return Result;
}

} // namespace nvptx_passes
