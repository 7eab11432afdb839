// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A block of 1,024 threads launches only if the kernel takes at most 64
// registers. A program may count on that without saying so, because nvcc's code
// happens to take 60. The plugin compares with stock clang's code, which may
// take 70. So a kernel without launch bounds that takes over 64 is compared
// with nvcc's, and gets a cap if that launches more:
//
//   .entry k(...) {   ->   .entry k(...) .maxnreg 64 {
//
// A cap changes no result. But it would cause many spills if it were far below
// what the kernel wants, and the device linker refuses one that a callee
// exceeds. Such a file is left to nvcc.

#include "Nvcc/LargestBlocks.h"

#include "Arch/Registers.h"
#include "Binary/PTX/Splice.h"
#include "Measure/Report/KernelName.h"
#include "Support/Files.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

using RegisterCounts = StringMap<unsigned>;

// ptxas ignores a bound that no block can reach.
static bool isBounded(StringRef Head) {
  unsigned Threads = 0;
  return Head.contains(".reqntid") ||
         (!Head.split(".maxntid").second.ltrim().consumeInteger(10, Threads) &&
          Threads <= MaxBlockThreads);
}

// A function that other files call decides what their kernels take.
static std::vector<StringRef> unboundedIn(const PTXModule &M, bool IsLinked) {
  std::vector<StringRef> Names;
  for (const PTXItem &Item : M.Items) {
    if (Item.Body.empty())
      continue;
    StringRef Head = Item.head();
    if (Item.Kind == PTXItem::Entry
            ? !isBounded(Head)
            : Item.Kind == PTXItem::Function && IsLinked &&
                  (Head.starts_with(".visible") || Head.starts_with(".weak")))
      Names.push_back(Item.Name);
  }
  return Names;
}

static std::string comparableName(StringRef Symbol) {
  return withoutLambdaNumbers(kernelName(Symbol));
}

namespace {

class BlockCheck {
public:
  BlockCheck(const PTXModule &Ours, const Assembler &Ptxas,
             function_ref<Expected<std::string>()> CompileWithNvcc)
      : Ours(Ours), Ptxas(Ptxas), CompileWithNvcc(CompileWithNvcc),
        Unbounded(unboundedIn(Ours, Ptxas.isRelocatable())) {}

  /// Without a \p CubinFile, the driver will assemble the PTX.
  Error compare(StringRef GPU, StringRef CubinFile);
  std::string cappedPTX() const;

  RegisterCounts Caps;

private:
  Expected<RegisterCounts> measure(StringRef PTX, ArrayRef<StringRef> Names,
                                   StringRef GPU) const;
  Expected<RegisterCounts> heavyOnes(StringRef GPU, StringRef CubinFile) const;
  Expected<RegisterCounts> countsOfNvcc(const RegisterCounts &Heavy,
                                        StringRef GPU);

  const PTXModule &Ours;
  const Assembler &Ptxas;
  function_ref<Expected<std::string>()> CompileWithNvcc;
  std::vector<StringRef> Unbounded;
  std::string PTXOfNvcc;
};

} // namespace

Expected<RegisterCounts> BlockCheck::measure(StringRef PTX,
                                             ArrayRef<StringRef> Names,
                                             StringRef GPU) const {
  RegisterCounts Counts;
  if (Names.empty())
    return Counts;
  Expected<StringMap<Resources>> Measured = Ptxas.measure(PTX, Names, GPU);
  if (!Measured)
    return Measured.takeError();
  for (const auto &[Name, Needs] : *Measured)
    Counts[Name] = Needs.Registers;
  return Counts;
}

Expected<RegisterCounts> BlockCheck::heavyOnes(StringRef GPU,
                                               StringRef CubinFile) const {
  unsigned Safe = registersForBlock(PTXTarget::named(GPU), MaxBlockThreads);
  RegisterCounts All, Heavy;
  if (!CubinFile.empty()) {
    auto File = readFile(CubinFile);
    if (Error E = File ? registersIn((*File)->getBuffer()).moveInto(All)
                       : File.takeError())
      return E;
  }
  // In relocatable code, a function's count leaves out its callees.
  if (CubinFile.empty() ||
      (Ptxas.isRelocatable() &&
       any_of(All, [&](const auto &Entry) { return Entry.second > Safe; })))
    if (Error E = measure(Ours.Text, Unbounded, GPU).moveInto(All))
      return E;
  for (StringRef Name : Unbounded)
    if (unsigned Count = All.lookup(Name); Count > Safe)
      Heavy[Name] = Count;
  return Heavy;
}

// By comparableName. Of several with one name, the smallest counts.
Expected<RegisterCounts> BlockCheck::countsOfNvcc(const RegisterCounts &Heavy,
                                                  StringRef GPU) {
  if (PTXOfNvcc.empty())
    if (Error E = CompileWithNvcc().moveInto(PTXOfNvcc))
      return E;
  Expected<PTXModule> Theirs = PTXModule::read(PTXOfNvcc);
  if (!Theirs)
    return Theirs.takeError();
  RegisterCounts Smallest;
  for (StringRef Name : Heavy.keys())
    Smallest[comparableName(Name)] = 0;
  std::vector<StringRef> Names = unboundedIn(*Theirs, Ptxas.isRelocatable());
  erase_if(Names, [&](StringRef Name) {
    return !Smallest.contains(comparableName(Name));
  });
  Expected<RegisterCounts> Counts = measure(PTXOfNvcc, Names, GPU);
  if (!Counts)
    return Counts.takeError();
  for (const auto &[Name, Count] : *Counts) {
    unsigned &Known = Smallest[comparableName(Name)];
    Known = Known ? std::min(Known, Count) : Count;
  }
  return Smallest;
}

Error BlockCheck::compare(StringRef GPU, StringRef CubinFile) {
  if (Unbounded.empty())
    return Error::success();
  RegisterCounts Heavy, OfNvcc;
  if (Error E = heavyOnes(GPU, CubinFile).moveInto(Heavy); E || Heavy.empty())
    return E;
  if (Error E = countsOfNvcc(Heavy, GPU).moveInto(OfNvcc))
    return E;
  PTXTarget Target = PTXTarget::named(GPU);
  for (StringRef Name : Unbounded) {
    unsigned Count = Heavy.lookup(Name);
    if (!Count)
      continue;
    unsigned Theirs = OfNvcc.lookup(comparableName(Name)),
             Cap = registersForBlock(Target, largestBlock(Target, Theirs));
    if (Count <= Cap)
      continue;
    std::string Shown = shortened(kernelName(Name), 100);
    if (!Theirs)
      return createStringError(
          formatv("'{0}' takes {1} registers on {2}, and cannot be compared "
                  "with nvcc's; give it __launch_bounds__",
                  Shown, Count, GPU));
    const PTXItem &Item = *Ours.find(Name);
    bool LinkerMayRefuse =
        Ptxas.isRelocatable() &&
        (Item.Kind != PTXItem::Entry || Item.Body.contains("call"));
    if (LinkerMayRefuse || 2 * Count > 3 * Cap)
      return createStringError(
          formatv("'{0}' takes {1} registers on {2} and with nvcc {3}, so a "
                  "launch could fail; give it __launch_bounds__",
                  Shown, Count, GPU, Theirs));
    Caps[Name] = std::min(Cap, Caps.try_emplace(Name, Cap).first->second);
  }
  return Error::success();
}

std::string BlockCheck::cappedPTX() const {
  std::vector<Replacement> Edits;
  for (const auto &[Name, Cap] : Caps) {
    StringRef Head = Ours.find(Name)->head();
    StringRef Old = Head.substr(Head.find(".maxnreg")).split('\n').first;
    Edits.push_back({Old, formatv(".maxnreg {0}\n", Cap)});
  }
  return splice(Ours.Text, std::move(Edits));
}

Expected<std::string>
withLargestBlocks(const PTXModule &Ours, const DeviceStep &Device,
                  const Assembler &Ptxas,
                  function_ref<Expected<std::string>()> CompileWithNvcc) {
  BlockCheck Check(Ours, Ptxas, CompileWithNvcc);
  bool HasCubin = false;
  for (const PtxasStep &Step : Device.Assemblies)
    if (!Step.GPU.empty()) {
      HasCubin = true;
      if (Error E = Check.compare(Step.GPU, Step.Cubin))
        return E;
    }
  if (!HasCubin)
    if (Error E = Check.compare(Device.GPU, ""))
      return E;
  return Check.Caps.empty() ? "" : Check.cappedPTX();
}

} // namespace nvptx_passes
