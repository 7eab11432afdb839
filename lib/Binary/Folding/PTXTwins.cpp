// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Two entries are twins if their forms (PTXForms.h) are equal, and what they
// name is pairwise either the same item or interchangeable: functions that are
// twins in turn, or like shared variables that each has to itself.

#include "Binary/Folding/PTXTwins.h"

#include "Binary/Folding/Imports.h"
#include "Binary/Folding/PTXForms.h"
#include "Binary/Object/Bytes.h"
#include "Binary/PTX/Splice.h"
#include "Binary/PTX/Tokens.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace nvptx_passes {
namespace {

/// An entry and all that it reaches, numbered in the order of a walk. The walks
/// of twins take the same steps.
class ClosureWalk {
public:
  ClosureWalk(const PTXForms &Forms, const PTXItem *Entry);
  PTXClosure describe() const;

private:
  bool isInterchangeableFunction(const PTXItem *Item) const {
    return Item->Kind == PTXItem::Function && !Item->Body.empty() &&
           !Forms[Item].IsAddressTaken;
  }
  bool isFollowed(const PTXItem *Item) const {
    return Item == Entry || isInterchangeableFunction(Item);
  }
  bool isOwnShared(const PTXItem *Item) const;
  void addFileOrder(std::string &Form) const;
  void addImport(const PTXItem *Item, PTXClosure &Out) const;

  const PTXForms &Forms;
  const PTXItem *Entry;
  MapVector<const PTXItem *, uint32_t> Numbers;
};

} // namespace

ClosureWalk::ClosureWalk(const PTXForms &Forms, const PTXItem *Entry)
    : Forms(Forms), Entry(Entry) {
  Numbers.insert({Entry, 0});
  for (size_t I = 0; I != Numbers.size(); ++I)
    if (const PTXItem *Item = Numbers.begin()[I].first; isFollowed(Item))
      for (const PTXItem *Used : Forms[Item].Uses)
        Numbers.try_emplace(Used, Numbers.size());
  if (any_of(make_first_range(Numbers), [&](const PTXItem *Item) {
        return Item->Kind == PTXItem::ConstantVariable ||
               Forms[Item].UsesConstantSpace;
      }))
    for (const PTXItem *Constant : Forms.Constants)
      Numbers.try_emplace(Constant, Numbers.size());
}

bool ClosureWalk::isOwnShared(const PTXItem *Item) const {
  ArrayRef<const PTXItem *> Users = Forms[Item].Users;
  // ptxas places these by their names.
  bool IsReserved = Item->Name.starts_with("__nv_reservedSMEM");
  return isSizedShared(Item) && !IsReserved && Users.size() <= Numbers.size() &&
         all_of(Users, [&](const PTXItem *User) {
           return Numbers.contains(User) && isFollowed(User) &&
                  (User == Entry || Forms[User].Users.size() == 1);
         });
}

// ptxas places callees, and shared and constant variables, in the order of the
// file.
void ClosureWalk::addFileOrder(std::string &Form) const {
  SmallVector<std::tuple<PTXItem::KindT, const PTXItem *, uint32_t>> Placed;
  for (auto [Item, Number] : drop_begin(Numbers))
    if (isSizedShared(Item) || isInterchangeableFunction(Item) ||
        Item->Kind == PTXItem::ConstantVariable)
      Placed.emplace_back(Item->Kind, Item, Number);
  sort(Placed);
  for (auto [Kind, Item, Number] : Placed)
    appendBytes(Form, Number);
}

void ClosureWalk::addImport(const PTXItem *Item, PTXClosure &Out) const {
  const PTXForm &Form = Forms[Item];
  if (Form.IsKnownByName)
    Out.Tie = "its PTX declares a variable within a function, or is not "
              "understood";
  if (isFollowed(Item) || Item->Kind == PTXItem::SharedVariable)
    return;
  if (isVariable(Item)) {
    Out.Variables.push_back(Item);
    if (!Form.Uses.empty() || Item->Text.split('=').first.contains(".managed"))
      Out.Tie = ties::Pointers;
    if (Item->IsExtern || Form.DeclaredNames != 1 ||
        Item->Text.split('=').first.contains('<'))
      Out.Tie = "it uses a variable that has no declaration of its own";
  } else if (Item->IsExtern && isDriverFunction(Item->Name)) {
    Out.DriverFunctions.push_back(Item);
  } else {
    Out.Tie = "it uses the address of a function, or calls out of its file";
    Out.MayUseAnyVariable = true;
  }
}

PTXClosure ClosureWalk::describe() const {
  PTXClosure Out;
  for (const PTXItem *Item : make_first_range(Numbers)) {
    bool IsInterchangeable = isFollowed(Item) || isOwnShared(Item);
    appendField(Out.Form,
                IsInterchangeable || isVariable(Item) ? "" : Item->Name);
    appendField(Out.Form, Forms[Item].Text);
    if (isFollowed(Item))
      for (const PTXItem *Used : Forms[Item].Uses)
        appendBytes(Out.Form, Numbers.lookup(Used));
    addImport(Item, Out);
    if (Item == Entry)
      continue;
    Out.HasOuterShared |= isSizedShared(Item) || Forms[Item].DeclaresShared;
    if (IsInterchangeable)
      Out.Reached.push_back(Item);
    Out.HasCommonShared |=
        (isSizedShared(Item) && !IsInterchangeable) ||
        (Forms[Item].DeclaresShared && Forms[Item].Users.size() > 1);
  }
  addFileOrder(Out.Form);
  Out.PortableBytes = Out.Form.size();
  for (const PTXItem *Variable : Out.Variables)
    appendField(Out.Form, Variable->Name);
  return Out;
}

// Of the constants and punctuation alone: cheap, and equal for twins.
static size_t roughHash(const PTXItem &Item) {
  size_t Hash = 0;
  for (PTXTokens Tokens(Item.Text); !Tokens.done(); Tokens.next())
    if (StringRef Token = Tokens.peek();
        Token[0] != '.' && !PTXTokens::isName(Token))
      Hash = Token.size() == 1 ? Hash * 131 + Token[0]
                               : size_t(hash_combine(Hash, Token));
  return Hash;
}

static void dropLoneEntries(std::vector<PTXEntry> &Entries) {
  DenseMap<const PTXItem *, size_t> Hashes;
  std::map<size_t, unsigned> Count;
  for (const PTXEntry &Entry : Entries)
    ++Count[Hashes[Entry.Item] =
                Entries.size() > 1 ? roughHash(*Entry.Item) : 0];
  erase_if(Entries, [&](const PTXEntry &Entry) {
    return Count[Hashes[Entry.Item]] == 1;
  });
}

std::vector<PTXEntry> describeEntries(const PTXModule &M, bool OnlyCandidates) {
  std::vector<PTXEntry> Entries;
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Entry && !Item.Body.empty())
      Entries.push_back({&Item, nullptr});
  if (OnlyCandidates)
    dropLoneEntries(Entries);
  if (Entries.empty())
    return Entries;

  PTXForms Forms(M);
  // Entries with one text and the very same uses need one walk between them.
  StringMap<std::shared_ptr<const PTXClosure>> Walked;
  for (PTXEntry &Entry : Entries) {
    const PTXForm &Own = Forms[Entry.Item];
    std::string Key;
    appendBytes(Key,
                Own.Users.empty() ? Own.Text.data() : Entry.Item->Text.data());
    for (const PTXItem *Used : Own.Uses)
      appendBytes(Key, reinterpret_cast<uintptr_t>(Used));
    std::shared_ptr<const PTXClosure> &Same = Walked[Key];
    if (!Same)
      Same = std::make_shared<PTXClosure>(
          ClosureWalk(Forms, Entry.Item).describe());
    Entry = {Entry.Item, Same, Own.TokenBytes, !Own.Users.empty()};
  }
  return Entries;
}

StringRef CutEntry::rename(StringRef NameInKept) const {
  if (NameInKept == Kept)
    return Name;
  if (!Closure)
    return NameInKept;
  for (auto [Theirs, Mine] : zip_equal(KeptClosure->Reached, Closure->Reached))
    if (Theirs->Name == NameInKept)
      return Mine->Name;
  return NameInKept;
}

// ptxas names a function's own globals after their lines, so what follows a cut
// entry must keep its line, and the entry its line markers.
static std::string blanked(StringRef Text) {
  auto LineBreaks = [](StringRef Part) {
    return " " + std::string(Part.count('\n'), '\n');
  };
  if (!Text.contains('#'))
    return LineBreaks(Text);
  std::vector<Replacement> Blanks;
  for (PTXTokens Tokens(Text); !Tokens.done(); Tokens.next())
    Blanks.push_back({Tokens.peek(), LineBreaks(Tokens.peek())});
  return splice(Text, std::move(Blanks));
}

ReducedPTX cutTwins(const PTXModule &M) {
  std::vector<PTXEntry> Entries = describeEntries(M, /*OnlyCandidates=*/true);
  ReducedPTX Result;
  // Function pointers take another form once a single kernel calls them.
  bool CallsIndirectly = M.Text.contains(".callprototype");
  DenseSet<StringRef> CutNames;
  DenseMap<StringRef, SmallVector<const PTXEntry *, 2>> Kept;
  // ptxas works from the last entry to the first, and numbers the addresses of
  // globals as it meets them. Keeping the last twin keeps those numbers.
  for (const PTXEntry &Entry : reverse(Entries)) {
    if (Entry.IsReferenced)
      continue;
    auto &Twins = Kept[Entry.Closure->Form];
    // A shared variable is placed differently once a single kernel uses it.
    if (Twins.size() <
        (Entry.Closure->HasCommonShared || CallsIndirectly ? 2 : 1)) {
      Twins.push_back(&Entry);
      continue;
    }
    Result.Cut.push_back({Entry.Item->Name, Twins[0]->Item->Name, Entry.Closure,
                          Twins[0]->Closure});
    CutNames.insert(Entry.Item->Name);
  }
  if (Result.Cut.empty())
    return Result;

  std::vector<Replacement> Blanks;
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Entry && CutNames.contains(Item.Name))
      Blanks.push_back({Item.Text, blanked(Item.Text)});
  Result.Text = splice(M.Text, std::move(Blanks));
  return Result;
}

} // namespace nvptx_passes
