// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Three rounds over the images, in each of which a thread holds one expanded
// image at a time: survey the kernels, write the pools, and cut what has moved.
//
// Each image of a pool is read back once it is written, and is used only if its
// kernels still have the digests of those that they are to stand for.

#include "Binary/Link/Pooling.h"

#include "Binary/Folding/CubinTwins.h"
#include "Binary/Link/Jobs.h"
#include "Binary/Link/KeptRepeats.h"
#include "Binary/Link/PoolPlan.h"
#include "Binary/Link/Recompress.h"
#include "llvm/ADT/SetVector.h"
#include <map>

using namespace llvm;

namespace nvptx_passes {

namespace {
struct PoolImage {
  /// The image that it is cut from: an input, and a position in its fatbin.
  std::pair<unsigned, size_t> Source;
  std::string Stored = "", WhyUnusable = "";
  /// In the bytes of the pool.
  uint64_t Offset = 0;
};

struct DraftPool : PlannedPool {
  /// The keys that most users have, in their order. The others follow.
  ArrayRef<std::string> UsualKeys = {};
  MapVector<StringRef, PoolImage> Images = {};
};

struct Pooler {
  void draft();
  Error writeImages();
  Error writeImage(const DraftPool &Pool, PoolImage &Out,
                   const OpenImage &Source) const;
  void addPool(DraftPool &Pool);
  Error cutInputs();
  Error cutImage(unsigned Input, size_t Position, std::string &Out) const;
  void addParts(unsigned Input, Pooling::Borrowing &Loan) const;
  bool isSmaller() const;

  ArrayRef<PoolingInput> Inputs;
  std::vector<FatbinSurvey> Surveys = std::vector<FatbinSurvey>(Inputs.size());
  std::vector<DraftPool> Drafts = {};
  /// For each of the pools of the Result.
  std::vector<const DraftPool *> Used = {};
  /// For each input.
  std::vector<StringSet<>> Leaving = std::vector<StringSet<>>(Inputs.size());
  Pooling Result = {std::vector<Pooling::Remainder>(Inputs.size()), {}, {}};
};
} // namespace

void Pooler::draft() {
  for (PlannedPool &Planned : planPools(Surveys)) {
    DraftPool &Pool = Drafts.emplace_back(DraftPool{std::move(Planned)});
    std::map<std::vector<std::string>, size_t> Votes;
    size_t Most = 0;
    for (unsigned User : Pool.Users)
      if (size_t Count = ++Votes[Surveys[User].Keys]; Count > Most) {
        Most = Count;
        Pool.UsualKeys = Surveys[User].Keys;
      }
    // If it can be, all images come from one file.
    std::vector<unsigned> Sources = Pool.Users;
    stable_sort(Sources, [&](unsigned A, unsigned B) {
      return Surveys[A].InstructionClasses < Surveys[B].InstructionClasses;
    });
    for (unsigned User : Sources)
      for (auto [Position, Key, Class] :
           enumerate(Surveys[User].Keys, Surveys[User].InstructionClasses)) {
        if (Key.empty())
          continue;
        auto &Source =
            Pool.Images.insert({Key, {{User, Position}}}).first->second.Source;
        if (Class < Surveys[Source.first].InstructionClasses[Source.second])
          Source = {User, Position};
      }
  }
}

// An error says why the pool is not used.
Error Pooler::writeImage(const DraftPool &Pool, PoolImage &Out,
                         const OpenImage &Source) const {
  auto [Input, Position] = Out.Source;
  const std::string &Key = Surveys[Input].Keys[Position];
  std::vector<KernelNames> Kernels;
  std::vector<Digest> Digests;
  for (const CopyGroup &Group : Pool.Groups) {
    SetVector<StringRef, KernelNames> Names;
    const KernelCopy *Model = *find_if(Group, [&](const KernelCopy *Copy) {
      return Copy->Input == Out.Source.first;
    });
    Digests.push_back(Model->Code[Position]);
    Names.insert(Model->Name);
    for (const KernelCopy *Copy : Group)
      if (is_contained(Surveys[Copy->Input].Keys, Key))
        Names.insert(Copy->Name);
    Kernels.push_back(Names.takeVector());
  }
  Expected<std::string> Contents = Source.withOnly(Kernels);
  if (!Contents)
    return Contents.takeError();
  const FatbinImage &Model = Inputs[Input].Code->Images[Position];
  if (Error E = Model.encode(*Contents).moveInto(Out.Stored))
    return E;
  // cuobjdump would extract it over what is left of that file.
  FatbinImage::removeName(Out.Stored);

  StringRef Stored = Out.Stored;
  auto Written = OpenImage::open({Stored.take_front(Model.Header.size()),
                                  Stored.drop_front(Model.Header.size())});
  if (!Written)
    return Written.takeError();
  for (auto [Names, Wanted] : zip_equal(Kernels, Digests))
    for (StringRef Name : Names)
      if ((*Written)->digestOf(Name) != Wanted)
        return createStringError("it would not be the same outside its file");
  return Error::success();
}

Error Pooler::writeImages() {
  using Output = std::pair<const DraftPool *, PoolImage *>;
  MapVector<std::pair<unsigned, size_t>, std::vector<Output>> BySource;
  for (DraftPool &Pool : Drafts)
    for (PoolImage &Image : make_second_range(Pool.Images))
      BySource[Image.Source].emplace_back(&Pool, &Image);
  return forEachJob(BySource.size(), [&](size_t Job) -> Error {
    const auto &[Source, Outputs] = BySource.begin()[Job];
    const PoolingInput &Input = Inputs[Source.first];
    auto Open = OpenImage::open(Input.Code->Images[Source.second]);
    if (!Open)
      return within(Input.Place, Open.takeError());
    for (auto [Pool, Image] : Outputs)
      Image->WhyUnusable = toString(writeImage(*Pool, *Image, **Open));
    return Error::success();
  });
}

void Pooler::addPool(DraftPool &Pool) {
  const Fatbin &Model = *Inputs[Pool.Users[0]].Code;
  std::string Code, WhyUnused;
  auto AddFatbin = [&](ArrayRef<StringRef> Keys) {
    std::string Images;
    for (StringRef Key : Keys) {
      PoolImage &Image = Pool.Images[Key];
      Image.Offset = Code.size() + Model.headerBytes() + Images.size();
      Images += Image.Stored;
      if (!Image.WhyUnusable.empty())
        WhyUnused = Image.WhyUnusable;
    }
    if (!Keys.empty())
      Code += Model.withImages(Images);
  };
  std::vector<StringRef> Usual, Others;
  copy_if(Pool.UsualKeys, std::back_inserter(Usual),
          [](StringRef Key) { return !Key.empty(); });
  copy_if(make_first_range(Pool.Images), std::back_inserter(Others),
          [&](StringRef Key) { return !is_contained(Usual, Key); });
  AddFatbin(Usual);
  AddFatbin(Others);
  if (WhyUnused.empty() &&
      Code.size() + Pool.overhead(Surveys) >= Pool.freedBytes()) {
    WhyUnused = "a copy for all of its files would save no space";
    for (unsigned User : Pool.Users)
      if (Surveys[User].FixedBytes)
        WhyUnused =
            "too little is saved beside an image that stays as it is: " +
            Surveys[User].WhyImageFixed;
  }
  if (!WhyUnused.empty()) {
    for (const CopyGroup &Group : Pool.Groups)
      keepCopies(Group, WhyUnused);
    return;
  }

  for (unsigned User : Pool.Users)
    Result.Remainders[User].Loans.push_back({unsigned(Used.size()), {}, {}});
  for (const CopyGroup &Group : Pool.Groups)
    for (const KernelCopy *Copy : Group) {
      Leaving[Copy->Input].insert(Copy->Name);
      Result.Remainders[Copy->Input].Loans.back().NameHashes.push_back(
          hashOfName(Copy->Name.c_str()));
    }
  Used.push_back(&Pool);
  Result.Pools.push_back(std::move(Code));
}

// Stored stays as it is unless it gets smaller.
static Error foldTwinsOf(const FatbinImage &Packed, std::string &Stored) {
  // What follows a new image must keep its alignment.
  if (!Packed.isCubin() || Stored.size() % 8 != 0)
    return Error::success();
  SmallVector<uint8_t, 0> Buffer;
  Expected<StringRef> Old = Packed.contents(Buffer);
  Expected<FoldedCubin> New =
      Old ? foldTwins(*Old, LayoutPolicy::VerifiedOnly) : Old.takeError();
  if (!New || !New->Bytes)
    return New.takeError();
  Expected<std::string> Encoded = encodeEdited(Packed, *Old, *New->Bytes);
  if (Encoded && Encoded->size() < Stored.size())
    Stored = std::move(*Encoded);
  return Encoded.takeError();
}

Error Pooler::cutImage(unsigned Input, size_t Position,
                       std::string &Out) const {
  const FatbinImage &Packed = Inputs[Input].Code->Images[Position];
  Out = Packed.stored().str();
  if (Leaving[Input].empty() || Surveys[Input].Keys[Position].empty()) {
    return withinImage(Packed, foldTwinsOf(Packed, Out));
  }
  auto Open = OpenImage::open(Packed);
  if (!Open)
    return Open.takeError();
  Expected<std::string> Rest =
      (*Open)->without(Leaving[Input], Surveys[Input].Literals);
  return withinImage(
      Packed, Rest
                  ? encodeEdited(Packed, (*Open)->Contents, *Rest).moveInto(Out)
                  : Rest.takeError());
}

// The driver must choose among the same images as it did in the input.
void Pooler::addParts(unsigned Input, Pooling::Borrowing &Loan) const {
  const DraftPool &Pool = *Used[Loan.Pool];
  ArrayRef<std::string> Keys = Surveys[Input].Keys;
  if (Keys == Pool.UsualKeys && !is_contained(Keys, ""))
    return;
  Fatbin Own = cantFail(Fatbin::read(*Result.Remainders[Input].Code));
  for (auto [Key, Image] : zip_equal(Keys, Own.Images)) {
    const PoolImage *Shared =
        Key.empty() ? nullptr : &Pool.Images.find(Key)->second;
    Loan.Parts.push_back(
        Shared ? ImagePart{Shared->Offset, Shared->Stored.size(), false}
               : ImagePart{uint64_t(Image.Header.begin() - Own.Bytes.begin()),
                           Image.stored().size(), true});
  }
}

Error Pooler::cutInputs() {
  std::vector<std::pair<unsigned, size_t>> Jobs;
  for (auto [Input, Own] : enumerate(Inputs))
    for (size_t Position = 0; Position != Own.Code->Images.size(); ++Position)
      Jobs.emplace_back(Input, Position);
  std::vector<std::string> Images(Jobs.size());
  if (Error E = forEachJob(Jobs.size(), [&](size_t Job) {
        auto [Input, Position] = Jobs[Job];
        return within(Inputs[Input].Place,
                      cutImage(Input, Position, Images[Job]));
      }))
    return E;

  auto Next = Images.begin();
  for (auto [Input, Own, Rest] : enumerate(Inputs, Result.Remainders)) {
    std::string All;
    for (size_t Left = Own.Code->Images.size(); Left--;)
      All += std::exchange(*Next++, {});
    if (All != Own.Code->storedImages() || !Rest.Loans.empty())
      Rest.Code = Own.Code->withImages(All);
    for (Pooling::Borrowing &Loan : Rest.Loans)
      addParts(Input, Loan);
  }
  return Error::success();
}

// The tables that lead to the pools count as a cost.
bool Pooler::isSmaller() const {
  uint64_t Before = 0, After = 0;
  for (const std::string &Pool : Result.Pools)
    After += Pool.size() + sizeof(FatbinWrapper) + AddressBytes;
  for (auto [Input, Rest] : zip_equal(Inputs, Result.Remainders)) {
    Before += Input.Code->Bytes.size();
    After += Rest.Code ? Rest.Code->size() : Input.Code->Bytes.size();
    After += Rest.Loans.empty() ? 0 : sizeof(Borrower) + AddressBytes;
    for (const Pooling::Borrowing &One : Rest.Loans)
      After += sizeof(Loan) + One.NameHashes.size() * sizeof(BorrowedKernel) +
               One.Parts.size() * sizeof(ImagePart);
  }
  return After <= Before;
}

Expected<Pooling> poolKernels(ArrayRef<PoolingInput> Inputs) {
  Pooler Work{Inputs};
  if (Error E = Inputs.size() > 1 ? surveyAll(Inputs).moveInto(Work.Surveys)
                                  : Error::success())
    return E;
  Work.draft();
  if (Error E = Work.writeImages())
    return E;
  for (DraftPool &Pool : Work.Drafts)
    Work.addPool(Pool);
  if (Error E = Work.cutInputs())
    return E;
  // What each pool frees was only estimated.
  if (!Work.isSmaller()) {
    for (const DraftPool *Pool : Work.Used)
      for (const CopyGroup &Group : Pool->Groups)
        keepCopies(Group, "after compression, moving it would save no space");
    Pooler Unpooled{Inputs};
    if (Error E = Unpooled.cutInputs())
      return E;
    Work.Result = std::move(Unpooled.Result);
  }
  Work.Result.Kept = keptRepeats(Work.Surveys);
  return std::move(Work.Result);
}

} // namespace nvptx_passes
