// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reasons are listed by the bytes that they cost, the largest first.

#include "Binary/Link/LinkReport.h"

#include "Support/Names.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

namespace {
struct RepeatsWithReason {
  StringRef Why;
  uint64_t Bytes = 0;
  std::vector<const LinkReport::KeptRepeat *> Copies;
};
} // namespace

static std::vector<RepeatsWithReason>
groupByReason(ArrayRef<LinkReport::KeptRepeat> Kept) {
  MapVector<StringRef, RepeatsWithReason> ByReason;
  for (const LinkReport::KeptRepeat &Copy : Kept) {
    RepeatsWithReason &Group = ByReason[Copy.Why];
    Group.Why = Copy.Why;
    Group.Bytes += Copy.Bytes;
    Group.Copies.push_back(&Copy);
  }
  std::vector<RepeatsWithReason> Groups;
  for (RepeatsWithReason &Group : make_second_range(ByReason))
    stable_sort(Groups.emplace_back(std::move(Group)).Copies,
                [](auto *A, auto *B) { return A->Bytes > B->Bytes; });
  stable_sort(Groups, [](auto &A, auto &B) { return A.Bytes > B.Bytes; });
  return Groups;
}

std::string LinkReport::summary() const {
  if (!WhyUnchanged.empty())
    return "the link runs unchanged: " + WhyUnchanged;
  if (!BytesBefore)
    return "";
  std::string Line =
      formatv("device code: {0:N} -> {1:N} bytes", BytesBefore, BytesAfter);
  std::vector<RepeatsWithReason> Groups = groupByReason(Kept);
  if (Groups.empty())
    return Line;
  uint64_t Bytes = 0;
  for (const RepeatsWithReason &Group : Groups)
    Bytes += Group.Bytes;
  return formatv("{0}; about {1:N} are repeats, and {2:N} of those stay for "
                 "this reason: {3}",
                 Line, Bytes, Groups[0].Bytes, printable(Groups[0].Why.str()));
}

std::vector<std::string> LinkReport::details() const {
  constexpr size_t CopiesShown = 10;
  std::vector<std::string> Lines = Notes;
  if (!WhyUnchanged.empty() || !BytesBefore)
    return Lines;
  for (const auto &[Why, Bytes, Copies] : groupByReason(Kept)) {
    Lines.push_back(
        formatv("{0:N} bytes stay in {1:N} {2}: {3}", Bytes, Copies.size(),
                Copies.size() == 1 ? "copy" : "copies", printable(Why.str())));
    for (const KeptRepeat *Copy : ArrayRef(Copies).take_front(CopiesShown))
      Lines.push_back(formatv("{0,12:N}  {1}: {2}", Copy->Bytes, Copy->Place,
                              printable(readableName(Copy->Name))));
    if (Copies.size() > CopiesShown)
      Lines.push_back(formatv("{0,12}  and {1:N} smaller ones", "",
                              Copies.size() - CopiesShown));
  }
  Lines.push_back(
      formatv("copies moved: {0}, kept: {1}", MovedCopies, Kept.size()));
  return Lines;
}

} // namespace nvptx_passes
