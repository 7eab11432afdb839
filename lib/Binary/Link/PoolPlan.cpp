// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Equal copies form a group, and the groups with the same users a pool. A copy
// that must then stay after all changes the users of its group, so the plan is
// made again until it holds.

#include "Binary/Link/PoolPlan.h"

#include <map>

using namespace llvm;

namespace nvptx_passes {

namespace {
/// The code of a kernel for each key of an image.
using CodeByKey = std::map<StringRef, Digest>;

struct GrowingGroup {
  CodeByKey Code;
  CopyGroup Copies;
};
} // namespace

void keepCopies(ArrayRef<KernelCopy *> Copies, StringRef Why) {
  for (KernelCopy *Copy : Copies)
    Copy->WhyKept = Why;
}

static bool agree(const CodeByKey &Some, const CodeByKey &Others) {
  return all_of(Some, [&](const auto &Own) {
    auto Other = Others.find(Own.first);
    return Other == Others.end() || Other->second == Own.second;
  });
}

// First those with the very same images. Then each such group joins the first
// that has other architectures, and equal code for those in common.
static std::vector<CopyGroup>
groupCopies(MutableArrayRef<FatbinSurvey> Inputs) {
  MapVector<CodeByKey, CopyGroup, std::map<CodeByKey, unsigned>> Equal;
  for (FatbinSurvey &Input : Inputs)
    for (KernelCopy &Copy : Input.Kernels) {
      CodeByKey Code;
      for (auto [Key, Own] : zip_equal(Input.Keys, Copy.Code))
        if (!Key.empty())
          Code[Key] = Own;
      if (Copy.WhyKept.empty())
        Equal[Code].push_back(&Copy);
    }

  std::vector<GrowingGroup> Groups;
  std::map<std::pair<StringRef, Digest>, std::vector<size_t>> GroupsWith;
  // A kernel that is a stub on one GPU equals thousands there.
  constexpr size_t MaxCandidates = 64;
  for (auto &[Code, Copies] : Equal) {
    // The tables of a pool must all come from one file.
    bool MayJoin =
        all_of(Copies, [](KernelCopy *Copy) { return Copy->Tables.empty(); });
    size_t Chosen = Groups.size();
    for (const auto &Own : Code)
      for (size_t Index : ArrayRef(GroupsWith[Own]).take_front(MaxCandidates))
        if (MayJoin && Index < Chosen && agree(Code, Groups[Index].Code))
          Chosen = Index;
    if (Chosen == Groups.size())
      Groups.emplace_back();
    for (const auto &Own : Code)
      if (Groups[Chosen].Code.insert(Own).second && MayJoin)
        GroupsWith[Own].push_back(Chosen);
    append_range(Groups[Chosen].Copies, Copies);
  }

  std::vector<CopyGroup> Result;
  for (GrowingGroup &Group : Groups)
    stable_sort(
        Result.emplace_back(std::move(Group.Copies)),
        [](KernelCopy *A, KernelCopy *B) { return A->Input < B->Input; });
  return Result;
}

uint64_t PlannedPool::freedBytes() const {
  uint64_t Bytes = 0;
  for (const CopyGroup &Group : Groups)
    for (const KernelCopy *Copy : Group)
      Bytes += Copy->StoredBytes;
  return Bytes;
}

uint64_t PlannedPool::overhead(ArrayRef<FatbinSurvey> Inputs) const {
  // A user with fixed images needs a copy of them in memory for each pool. So
  // many bytes of that count as one in the file.
  constexpr uint64_t MemoryPerStoredByte = 8;
  uint64_t Bytes = sizeof(FatbinWrapper) + AddressBytes;
  for (unsigned User : Users)
    Bytes += sizeof(Loan) + Inputs[User].FixedBytes / MemoryPerStoredByte;
  for (const CopyGroup &Group : Groups)
    Bytes += Group.size() * sizeof(BorrowedKernel);
  return Bytes;
}

uint64_t PlannedPool::storedBytes() const {
  uint64_t Bytes = 0;
  for (const CopyGroup &Group : Groups)
    Bytes += Group[0]->StoredBytes;
  return Bytes;
}

// Each pool has its own headers, and is compressed alone, which can cost more
// than a small one saves. Small ones that are cut from one file are joined, so
// their users load a little code that they did not have.
static bool tryToJoin(PlannedPool &Pool, PlannedPool &Other,
                      ArrayRef<FatbinSurvey> Inputs) {
  constexpr uint64_t MaxJoinedBytes = 128 << 10;
  const FatbinSurvey &Source = Inputs[Pool.Users[0]];
  auto CanUseSource = [&](unsigned User) {
    return Inputs[User].Keys == Source.Keys &&
           all_of_zip(Source.InstructionClasses,
                      Inputs[User].InstructionClasses, std::less_equal<>());
  };
  std::vector<unsigned> Users;
  std::set_union(Pool.Users.begin(), Pool.Users.end(), Other.Users.begin(),
                 Other.Users.end(), std::back_inserter(Users));
  if (Pool.Users[0] != Other.Users[0] || is_contained(Source.Keys, "") ||
      Pool.storedBytes() + Other.storedBytes() > MaxJoinedBytes ||
      !all_of(Users, CanUseSource) ||
      any_of(Other.Names.keys(),
             [&](StringRef Name) { return Pool.Names.contains(Name); }))
    return false;
  Pool.Users = std::move(Users);
  append_range(Pool.Groups, Other.Groups);
  for (StringRef Name : Other.Names.keys())
    Pool.Names.insert(Name);
  return true;
}

static PoolPlan draftPlan(MutableArrayRef<FatbinSurvey> Inputs) {
  std::map<std::vector<unsigned>, PlannedPool> ByUsers;
  for (CopyGroup &Group : groupCopies(Inputs)) {
    std::vector<unsigned> Users;
    for (const KernelCopy *Copy : Group)
      if (Users.empty() || Users.back() != Copy->Input)
        Users.push_back(Copy->Input);
    if (Users.size() == 1) {
      keepCopies(Group, "no other copy is both the same in every image, and "
                        "free to move");
      continue;
    }
    PlannedPool &Pool = ByUsers[Users];
    if (any_of(Group, [&](KernelCopy *Copy) {
          return Pool.Names.contains(Copy->Name);
        })) {
      keepCopies(Group,
                 "another kernel of the same files has one of its names");
      continue;
    }
    for (const KernelCopy *Copy : Group)
      Pool.Names.insert(Copy->Name);
    Pool.Users = Users;
    Pool.Groups.push_back(std::move(Group));
  }

  PoolPlan Plan;
  // The one that the next may join.
  size_t Open = 0;
  for (PlannedPool &Pool : make_second_range(ByUsers)) {
    if (!Plan.empty() && tryToJoin(Plan[Open], Pool, Inputs))
      continue;
    if (Plan.empty() || Plan[Open].Users[0] != Pool.Users[0] ||
        Pool.storedBytes() < Plan[Open].storedBytes())
      Open = Plan.size();
    Plan.push_back(std::move(Pool));
  }
  return Plan;
}

// The pool has the tables of one of its users. Each table of each user must
// stand for just one of the first user's, and all its kernels must be in the
// pool.
static bool keepWhereTablesWouldSplit(
    ArrayRef<CopyGroup> Groups,
    const DenseMap<std::pair<unsigned, unsigned>, size_t> &AllUses) {
  DenseMap<std::pair<unsigned, unsigned>, size_t> Uses;
  DenseMap<std::pair<unsigned, unsigned>, unsigned> InPool, InFile;
  for (const CopyGroup &Group : Groups)
    for (const KernelCopy *Copy : Group)
      for (const TableUse &Use : Copy->Tables)
        ++Uses[{Copy->Input, Use.Table}];
  bool Changed = false;
  for (const CopyGroup &Group : Groups)
    for (KernelCopy *Copy : Group) {
      bool Fits = Copy->Tables.size() == Group[0]->Tables.size();
      for (auto [Own, Model] : zip(Copy->Tables, Group[0]->Tables)) {
        std::pair Key(Copy->Input, Own.Table),
            ModelKey(Copy->Input, Model.Table);
        Fits &=
            Own.Place == Model.Place && Uses[Key] == AllUses.lookup(Key) &&
            InPool.try_emplace(Key, Model.Table).first->second == Model.Table &&
            InFile.try_emplace(ModelKey, Own.Table).first->second == Own.Table;
      }
      if (!Fits)
        keepCopies(Copy, SharedTable);
      Changed |= !Fits;
    }
  return Changed;
}

PoolPlan planPools(MutableArrayRef<FatbinSurvey> Inputs) {
  DenseMap<std::pair<unsigned, unsigned>, size_t> AllUses;
  for (const FatbinSurvey &Input : Inputs)
    for (const KernelCopy &Copy : Input.Kernels)
      for (const TableUse &Use : Copy.Tables)
        ++AllUses[{Copy.Input, Use.Table}];
  while (true) {
    PoolPlan Plan = draftPlan(Inputs);
    bool Changed = false;
    for (const PlannedPool &Pool : Plan)
      Changed |= keepWhereTablesWouldSplit(Pool.Groups, AllUses);
    if (!Changed)
      return Plan;
  }
}

} // namespace nvptx_passes
