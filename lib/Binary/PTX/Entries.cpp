// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All edits are splices, so whatever is not named keeps its text.

#include "Binary/PTX/Entries.h"

#include "Binary/PTX/Parser.h"
#include "Binary/PTX/Splice.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace nvptx_passes {

SetVector<const PTXItem *>
PTXReferences::reachedFrom(ArrayRef<const PTXItem *> Roots) {
  SetVector<const PTXItem *> Reached(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    auto [Entry, IsNew] = Named.try_emplace(Reached[Next]);
    for (PTXParser Parser(IsNew ? Reached[Next]->Text : "");
         const PTXStatement *S = Parser.next();)
      for (const PTXPiece &Piece : S->Pieces)
        if (Piece.Role == PTXPiece::Use || Piece.Role == PTXPiece::Callee)
          if (const PTXItem *Item = M.find(Piece.Text))
            Entry->second.insert(Item);
    Reached.set_union(Entry->second);
  }
  return Reached;
}

std::string withOnlyEntries(const PTXModule &M, ArrayRef<StringRef> Wanted) {
  SetVector<const PTXItem *> Kept, Others;
  for (StringRef Name : Wanted)
    if (const PTXItem *Item = M.find(Name))
      Kept.insert(Item);
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Entry && !Item.Body.empty() &&
        !Kept.contains(&Item))
      Others.insert(&Item);
  // An indirect call may reach whatever any entry takes the address of, and
  // debug sections point into every body.
  if (Others.empty() || M.Text.contains(".callprototype") || M.HasDebugInfo)
    return M.Text.str();

  PTXReferences References(M);
  for (const PTXItem &Item : M.Items)
    if (Item.Kind != PTXItem::Entry && !isSizedShared(&Item))
      Kept.insert(&Item);
  SetVector<const PTXItem *> Needed =
      References.reachedFrom(Kept.getArrayRef());
  // A shared variable is placed differently once a single kernel uses it.
  bool UsesShared = any_of(Needed, isSizedShared);
  for (const PTXItem *Other : Others)
    if (UsesShared &&
        any_of(References.reachedFrom(Other), [&](const PTXItem *Item) {
          return isSizedShared(Item) && Needed.contains(Item);
        }))
      Kept.insert(Other);
  Needed = References.reachedFrom(Kept.getArrayRef());

  std::vector<Replacement> Cuts;
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Entry && !Needed.contains(M.find(Item.Name)))
      Cuts.push_back({Item.Text, ""});
  return splice(M.Text, std::move(Cuts));
}

std::optional<std::string> transplant(const PTXModule &Base,
                                      const PTXModule &Donor,
                                      ArrayRef<StringRef> Names) {
  // Debug sections point at labels inside each body.
  if (Base.HasDebugInfo || Donor.HasDebugInfo)
    return std::nullopt;
  SmallVector<const PTXItem *> Roots;
  for (StringRef Name : Names)
    if (const PTXItem *Item = Donor.find(Name))
      Roots.push_back(Item);
  // Whoever is called through a pointer need not be named.
  bool CallsIndirectly = Donor.Text.contains(".callprototype");
  for (const PTXItem &Item : Donor.Items)
    if (CallsIndirectly && Item.Kind == PTXItem::Function && !Item.Body.empty())
      Roots.push_back(&Item);

  std::vector<Replacement> Edits;
  for (const PTXItem *Theirs : PTXReferences(Donor).reachedFrom(Roots)) {
    const PTXItem *Mine = Base.find(Theirs->Name);
    if (!Mine || Mine->Kind != Theirs->Kind ||
        Mine->Body.empty() != Theirs->Body.empty())
      return std::nullopt;
    if (!Mine->Body.empty())
      Edits.push_back({Mine->Text, Theirs->Text.str()});
  }
  return splice(Base.Text, std::move(Edits));
}

std::optional<std::string> withEntriesOf(const PTXModule &Base,
                                         const PTXModule &Donor,
                                         ArrayRef<StringRef> Names) {
  if (Base.HasDebugInfo || Donor.HasDebugInfo ||
      Donor.Text.contains(".callprototype"))
    return std::nullopt;
  auto TextsUsedBy = [](const PTXItem *Entry, PTXReferences &References) {
    std::set<StringRef> Texts;
    for (const PTXItem *Item : References.reachedFrom(Entry))
      if (Item != Entry)
        Texts.insert(Item->Text);
    return Texts;
  };
  PTXReferences InBase(Base), InDonor(Donor);
  std::vector<Replacement> Edits;
  for (StringRef Name : Names) {
    const PTXItem *Mine = Base.find(Name), *Theirs = Donor.find(Name);
    if (!Mine || !Theirs || Mine->Kind != PTXItem::Entry ||
        TextsUsedBy(Mine, InBase) != TextsUsedBy(Theirs, InDonor))
      return std::nullopt;
    Edits.push_back({Mine->Text, Theirs->Text.str()});
  }
  return splice(Base.Text, std::move(Edits));
}

std::string withRegisterCaps(const PTXModule &M,
                             const StringMap<unsigned> &Caps) {
  std::vector<Replacement> Edits;
  for (const auto &Cap : Caps) {
    const PTXItem *Entry = M.find(Cap.first());
    if (!Entry || Entry->Kind != PTXItem::Entry || Entry->Body.empty())
      continue;
    PTXTokens Header(Entry->Text.drop_back(Entry->Body.size()));
    while (!Header.done() && Header.next() != ".maxnreg") {
    }
    if (Header.done())
      Edits.push_back(
          {Entry->Body.take_front(0), ".maxnreg " + utostr(Cap.second) + "\n"});
    else if (unsigned Old = 0;
             Header.peek().getAsInteger(0, Old) || Old > Cap.second)
      Edits.push_back({Header.peek(), utostr(Cap.second)});
  }
  return splice(M.Text, std::move(Edits));
}

} // namespace nvptx_passes
