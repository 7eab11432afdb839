// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A kernel takes a copy of each of its variables with it, and the old ones stay
// where they were. The program cannot tell if the host cannot reach the
// variable, no other variable points at it, and one of these holds:
//
//   - It is the compiler's own table, whose address the program never sees.
//   - The PTX of every image shows that it is only read, and that its address
//     stays within each kernel. For a string, machine code without its PTX may
//     instead show it as an argument of printf or assert.
//   - All of its users move to one pool. Each file gets that pool as a module of
//     its own, so there is still one variable that they all use. The survey
//     lists such tables, and the plan sees to it.

#include "Binary/Link/Survey.h"

#include "Binary/Folding/Imports.h"
#include "Binary/Link/Jobs.h"
#include "Binary/Link/Tables.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"
#include <map>
#include <set>

using namespace llvm;

namespace nvptx_passes {

namespace {
/// The PTX that an image is, or came from.
using PTXSource = std::pair<unsigned, StringRef>;

/// What all images say of one variable.
struct SurveyedVariable {
  unsigned Number;
  uint64_t Size = 0;
  bool HasValue = true, IsString = true;
  /// The worst that PTX does with it, and whether machine code has its address
  /// among the data.
  AddressUse Use = AddressUse::Read;
  /// For each cubin that has it, its PTX and what its code seems to do.
  SmallVector<std::pair<PTXSource, AddressUse>, 4> Cubins = {};

  bool MustKeepUsersTogether = false;
  StringRef Tie = "";
};

using VariableUse = std::pair<decltype(TableUse::Place), SurveyedVariable *>;

struct Surveyor {
  Error addImage(size_t Position);
  void addKernels(const OpenImage &Image, size_t Position);
  void judge(StringRef Name, SurveyedVariable &Variable);
  void finish();

  const PoolingInput &Input;
  unsigned Index;
  FatbinSurvey Out = {};
  StringMap<size_t> KernelNumbers = {};
  /// For each kernel: in how many images it is, and its variables in all.
  std::vector<std::pair<size_t, std::vector<VariableUse>>> Found = {};
  StringMap<SurveyedVariable> Variables = {};
  std::set<PTXSource> Sources = {};
  bool MayUseAnyVariable = false;
  StringRef WhyAllKept = Input.WhyFixed;
};
} // namespace

void Surveyor::addKernels(const OpenImage &Image, size_t Position) {
  const FatbinImage &Packed = Input.Code->Images[Position];
  StringRef Key = Out.Keys[Position];
  uint64_t KeyHash = Key.empty() ? 0 : xxh3_64bits(Key);
  std::set<Digest> Seen;
  uint64_t Hidden = 0;
  std::vector<std::tuple<size_t, uint64_t, uint64_t>> Sizes;
  for (const auto &[Name, Info] : Image.Kernels) {
    auto [Number, IsNew] = KernelNumbers.try_emplace(Name, Found.size());
    if (IsNew) {
      Out.Kernels.push_back({Index, Name.str()});
      Out.Kernels.back().Code.resize(Input.Code->Images.size());
      Found.emplace_back();
    }
    KernelCopy &Copy = Out.Kernels[Number->second];
    auto &[Images, Used] = Found[Number->second];
    ++Images;
    for (auto [Place, Variable] : enumerate(Info.Variables))
      Used.push_back({{KeyHash, Place}, &Variables.find(Variable)->second});
    MayUseAnyVariable |= Info.MayUseAnyVariable;
    if (Copy.WhyKept.empty())
      Copy.WhyKept = Info.Tie;
    if (!Image.WhyFixed.empty()) {
      Copy.FixedBytes +=
          Info.Bytes * Packed.Payload.size() / Image.Contents.size();
      continue;
    }
    Copy.Code[Position] = Image.digestOf(Name);
    bool IsTwin = !Seen.insert(Copy.Code[Position]).second;
    if (IsTwin && Packed.hidesRepeats()) {
      Hidden += Info.Bytes;
      continue;
    }
    Sizes.emplace_back(Number->second, Info.Bytes, IsTwin ? Info.CodeBytes : 0);
  }
  double Shrinkage = std::min(
      1.0, double(Packed.Payload.size()) /
               std::max(1.0, double(Image.Contents.size()) - double(Hidden)));
  for (auto [Number, Bytes, Foldable] : Sizes) {
    Out.Kernels[Number].StoredBytes += uint64_t(double(Bytes) * Shrinkage);
    Out.Kernels[Number].FoldableBytes += uint64_t(double(Foldable) * Shrinkage);
  }
}

Error Surveyor::addImage(size_t Position) {
  const FatbinImage &Packed = Input.Code->Images[Position];
  Out.Keys.emplace_back();
  Out.InstructionClasses.emplace_back();
  if (!Packed.isCubin() && !Packed.isPTX()) {
    WhyAllKept = "its fatbin has an image for LTO, or of an unknown kind";
    return Error::success();
  }
  std::unique_ptr<OpenImage> Image;
  if (Error E = OpenImage::open(Packed).moveInto(Image))
    return E;
  Out.InstructionClasses.back() = Image->InstructionClass;
  if (Image->WhyFixed.empty()) {
    if (is_contained(Out.Keys, Packed.description()))
      WhyAllKept = "its fatbin has two images for one GPU";
    Out.Keys.back() = Packed.description();
  } else {
    Out.FixedBytes = SaturatingAdd<uint64_t>(
        Out.FixedBytes, Packed.stored().size(), Image->VariableBytes);
    if (Out.WhyImageFixed.empty())
      Out.WhyImageFixed = Image->WhyFixed;
  }

  // PTX with a suffix is assembled for its own generation alone.
  PTXSource Source(Image->VirtualSM, Image->VirtualSM / 10 == Packed.sm() / 10
                                         ? Packed.smSuffix()
                                         : "");
  if (Packed.isPTX() && Source.first)
    Sources.insert(Source);
  for (const auto &Own : Image->variables()) {
    SurveyedVariable &All =
        Variables.try_emplace(Own.first(), SurveyedVariable{Variables.size()})
            .first->second;
    All.Size = std::max(All.Size, Own.second.Size);
    All.HasValue &= Own.second.HasValue;
    All.IsString &= Own.second.IsString;
    if (Packed.isCubin())
      All.Cubins.emplace_back(Source, Own.second.Use);
    if (Packed.isPTX() || Own.second.Use == AddressUse::InData)
      All.Use = std::max(All.Use, Own.second.Use);
  }
  addKernels(*Image, Position);
  return Error::success();
}

void Surveyor::judge(StringRef Name, SurveyedVariable &Variable) {
  HostAccess Access =
      Input.Host ? Input.Host->accessTo(Name, Variable.Size) : HostAccess::None;
  bool IsLiteral = Access == HostAccess::None &&
                   (Variable.IsString || isCompilersTable(Name));
  if (IsLiteral)
    Out.Literals.insert(Name);
  bool IsOnlyRead = Variable.Use == AddressUse::Read &&
                    all_of(Variable.Cubins, [&](const auto &Cubin) {
                      return Sources.count(Cubin.first) ||
                             (IsLiteral && Cubin.second == AddressUse::Read);
                    });
  Variable.MustKeepUsersTogether =
      !IsOnlyRead && !(IsLiteral && isCompilersTable(Name));
  if (Access == HostAccess::Possible)
    Variable.Tie = "it may use a variable that the host can reach";
  else if (Variable.Use == AddressUse::InData)
    Variable.Tie =
        "it may use a variable whose address is the value of another";
  else if (Variable.Use == AddressUse::Written ||
           !(Variable.HasValue || IsLiteral))
    Variable.Tie = "it may use a variable that is not a constant table";
  else if (Variable.MustKeepUsersTogether && MayUseAnyVariable)
    Variable.Tie = SharedTable;
}

void Surveyor::finish() {
  DenseSet<const SurveyedVariable *> Used;
  for (auto &Own : make_second_range(Found)) {
    stable_sort(Own, less_first());
    for (const SurveyedVariable *Variable : make_second_range(Own))
      Used.insert(Variable);
  }
  for (auto &Variable : Variables)
    if (Used.contains(&Variable.second))
      judge(Variable.first(), Variable.second);

  // New images are padded to 8 bytes, and what follows keeps its alignment.
  if (any_of(Input.Code->Images,
             [](const FatbinImage &One) { return One.stored().size() % 8; }) ||
      Input.Code->headerBytes() != 16)
    WhyAllKept = "its fatbin is not padded as usual";
  if (WhyAllKept.empty() && all_of(Out.Keys, std::mem_fn(&std::string::empty)))
    WhyAllKept = Out.WhyImageFixed;
  std::map<uint64_t, unsigned> NamesWithHash;
  for (const KernelCopy &Copy : Out.Kernels)
    ++NamesWithHash[hashOfName(Copy.Name.c_str())];
  for (auto [Copy, Own] : zip_equal(Out.Kernels, Found)) {
    for (auto [Place, Variable] : Own.second) {
      if (Variable->MustKeepUsersTogether)
        Copy.Tables.push_back({Place, Variable->Number});
      if (Copy.WhyKept.empty())
        Copy.WhyKept = Variable->Tie;
    }
    if (!WhyAllKept.empty())
      Copy.WhyKept = WhyAllKept;
    else if (Own.first != Out.Keys.size())
      Copy.WhyKept = "it is not compiled for every architecture of its file";
    else if (NamesWithHash[hashOfName(Copy.Name.c_str())] > 1)
      Copy.WhyKept = "its name has the hash of another";
  }
}

Expected<std::vector<FatbinSurvey>> surveyAll(ArrayRef<PoolingInput> Inputs) {
  std::vector<FatbinSurvey> Surveys(Inputs.size());
  if (Error Failure = forEachJob(Inputs.size(), [&](unsigned Index) -> Error {
        Surveyor Work{Inputs[Index], Index};
        for (size_t At = 0; At != Work.Input.Code->Images.size(); ++At)
          if (Error E = Work.addImage(At))
            return within(Work.Input.Place, std::move(E));
        Work.finish();
        Surveys[Index] = std::move(Work.Out);
        return Error::success();
      }))
    return Failure;
  return Surveys;
}

} // namespace nvptx_passes
