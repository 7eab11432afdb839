#include "Binary/PTXTwins.h"

#include "Binary/Bytes.h"
#include "Support/PTXTokens.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <map>

using namespace llvm;

namespace nvptx_passes {
namespace {

/// An item's tokens, with its own names and the items that it uses numbered.
struct ItemForm {
  StringRef Text;
  size_t TokenBytes = 0;
  SetVector<const PTXItem *> Uses;
};

class Describer {
public:
  explicit Describer(const PTXModule &M) : M(M) {}
  std::vector<PTXEntry> describe(bool OnlyCandidates);

private:
  const ItemForm &formOf(const PTXItem &Item);
  void findUsers();
  bool isReplaceable(const PTXItem &Item) const {
    return Item.Kind == PTXItem::Function && !Item.Body.empty() &&
           !AddressTaken.contains(&Item);
  }
  void describeClosure(PTXEntry &Entry);

  const PTXModule &M;
  StringSet<> Texts;
  DenseMap<const PTXItem *, std::unique_ptr<ItemForm>> Forms;
  DenseMap<const PTXItem *, SmallVector<const PTXItem *, 1>> Users;
  DenseSet<const PTXItem *> AddressTaken;
};

} // namespace

// Parameters, variables and labels, whose names mean nothing outside the item.
// Register names stay as they are: `%r<9>` declares names that it does not
// spell.
static DenseMap<StringRef, uint32_t> localNames(const PTXItem &Item,
                                                const PTXModule &M) {
  DenseMap<StringRef, uint32_t> Names;
  bool Declaring = false;
  for (PTXTokens Tokens(Item.Text); !Tokens.done();) {
    StringRef Token = Tokens.next();
    if (!PTXTokens::isName(Token)) {
      Declaring |= Token == ".param" || Token == ".local" || Token == ".shared";
      continue;
    }
    bool IsDeclared = std::exchange(Declaring, false) ? Tokens.peek() != "<"
                                                      : Tokens.peek() == ":";
    // An opcode may be followed by "::", and a bare word may be an opcode.
    if (IsDeclared && !Token.contains('.') &&
        Token.find_first_of("_$0123456789") != StringRef::npos &&
        !M.find(Token))
      Names.try_emplace(Token, Names.size());
  }
  return Names;
}

const ItemForm &Describer::formOf(const PTXItem &Item) {
  std::unique_ptr<ItemForm> &Form = Forms[&Item];
  if (Form)
    return *Form;
  Form = std::make_unique<ItemForm>();
  DenseMap<StringRef, uint32_t> Locals = localNames(Item, M), Used;
  std::string Text;
  bool InCall = false;
  for (PTXTokens Tokens(Item.Text); !Tokens.done();) {
    StringRef Token = Tokens.next();
    Form->TokenBytes += Token.size();
    InCall = Token != ";" &&
             (InCall || Token == "call" || Token.starts_with("call."));
    // A name may have a field after it, as in `vector.x`.
    StringRef Name = PTXTokens::isName(Token) ? Token.split('.').first : "";
    if (Name.empty()) {
      // A variable declared in a function is that function's own.
      bool IsStatic = !Item.Body.empty() && Token.data() > Item.Body.data() &&
                      (Token == ".global" || Token == ".const");
      Text += IsStatic ? Item.Name : Token;
    } else if (auto Local = Locals.find(Name); Local != Locals.end()) {
      Text += "#" + utostr(Local->second) + Token.substr(Name.size()).str();
    } else if (Name.data() == Item.Name.data()) {
      Text += "#self";
    } else if (const PTXItem *Other = M.find(Name)) {
      Form->Uses.insert(Other);
      if (!InCall)
        AddressTaken.insert(Other);
      Text += "#use" +
              utostr(Used.try_emplace(Name, Used.size()).first->second) +
              Token.substr(Name.size()).str();
    } else {
      Text += Token;
    }
    Text += '\n';
  }
  Form->Text = Texts.insert(Text).first->getKey();
  return *Form;
}

void Describer::findUsers() {
  for (const PTXItem &Item : M.Items)
    for (const PTXItem *Used : formOf(Item).Uses)
      Users[Used].push_back(&Item);
}

void Describer::describeClosure(PTXEntry &Entry) {
  MapVector<const PTXItem *, uint32_t> Closure;
  Closure.insert({Entry.Item, 0});
  std::string Form;
  for (size_t I = 0; I != Closure.size(); ++I) {
    const PTXItem &Item = *Closure.begin()[I].first;
    if (I != 0 && !isReplaceable(Item))
      continue;
    Form += formOf(Item).Text;
    for (const PTXItem *Used : formOf(Item).Uses)
      appendBytes(Form,
                  Closure.try_emplace(Used, Closure.size()).first->second);
  }

  auto Reached = std::make_shared<std::vector<const PTXItem *>>();
  SmallVector<std::pair<const PTXItem *, uint32_t>> InFileOrder;
  for (auto [Item, Number] : drop_begin(Closure)) {
    bool IsSizedShared =
        Item->Kind == PTXItem::SharedVariable && !Item->IsExtern;
    bool IsOwn = IsSizedShared && Users[Item].size() <= Closure.size() &&
                 all_of(Users[Item], [&](const PTXItem *User) {
                   return Closure.contains(User) &&
                          (User == Entry.Item ||
                           (isReplaceable(*User) && Users[User].size() == 1));
                 });
    Entry.HasCommonShared |= IsSizedShared && !IsOwn;
    if (IsOwn || isReplaceable(*Item))
      Reached->push_back(Item);
    else
      Form += ("=" + Item->Name + "\n").str();
    if (!isReplaceable(*Item))
      Form += formOf(*Item).Text;
    if (IsSizedShared || isReplaceable(*Item))
      InFileOrder.emplace_back(Item, Number);
  }
  // ptxas places shared variables and callees in the order of the file.
  sort(InFileOrder, [](auto A, auto B) {
    return std::pair(A.first->Kind, A.first) <
           std::pair(B.first->Kind, B.first);
  });
  for (uint32_t Number : make_second_range(InFileOrder))
    appendBytes(Form, Number);
  Entry.Form = std::make_shared<std::string>(std::move(Form));
  Entry.Reached = Reached;
}

// Cheap, and equal for twins.
static size_t roughForm(const PTXItem &Item) {
  hash_code Hash(0);
  for (PTXTokens Tokens(Item.Text); !Tokens.done(); Tokens.next())
    if (StringRef Token = Tokens.peek();
        !PTXTokens::isName(Token) && Token != ".global" && Token != ".const")
      Hash = hash_value(Hash * 31 + Token.size() + Token.back());
  return Hash;
}

std::vector<PTXEntry> Describer::describe(bool OnlyCandidates) {
  std::vector<PTXEntry> Entries;
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Entry && !Item.Body.empty() && !Item.Name.empty())
      Entries.push_back({&Item, nullptr, nullptr});
  if (OnlyCandidates) {
    DenseMap<const PTXItem *, size_t> Rough;
    std::map<size_t, unsigned> Count;
    for (const PTXEntry &Entry : Entries)
      ++Count[Rough[Entry.Item] =
                  Entries.size() > 1 ? roughForm(*Entry.Item) : 0];
    erase_if(Entries, [&](const PTXEntry &Entry) {
      return Count[Rough[Entry.Item]] == 1;
    });
  }
  if (Entries.empty())
    return Entries;

  findUsers();
  // Entries with one text and the very same uses need one walk between them.
  StringMap<const PTXEntry *> Walked;
  for (PTXEntry &Entry : Entries) {
    const ItemForm &Own = formOf(*Entry.Item);
    Entry.TokenBytes = Own.TokenBytes;
    Entry.IsReferenced = Users.contains(Entry.Item);
    std::string Key;
    appendBytes(Key,
                Entry.IsReferenced ? Entry.Item->Text.data() : Own.Text.data());
    for (const PTXItem *Used : Own.Uses)
      appendBytes(Key, reinterpret_cast<uintptr_t>(Used));
    auto [Same, IsNew] = Walked.try_emplace(Key, &Entry);
    if (IsNew) {
      describeClosure(Entry);
      continue;
    }
    Entry.Form = Same->second->Form;
    Entry.Reached = Same->second->Reached;
    Entry.HasCommonShared = Same->second->HasCommonShared;
  }
  return Entries;
}

std::vector<PTXEntry> describeEntries(const PTXModule &M, bool OnlyCandidates) {
  return Describer(M).describe(OnlyCandidates);
}

StringRef CutEntry::rename(StringRef NameInKept) const {
  if (NameInKept == Kept)
    return Name;
  for (auto [Theirs, Mine] : zip(*ReachedByKept, *Reached))
    if (Theirs->Name == NameInKept)
      return Mine->Name;
  return NameInKept;
}

ReducedPTX cutTwins(const PTXModule &M) {
  std::vector<PTXEntry> Entries = describeEntries(M, /*OnlyCandidates=*/true);
  ReducedPTX Result;
  DenseSet<StringRef> CutNames;
  DenseMap<StringRef, SmallVector<const PTXEntry *, 2>> Kept;
  // ptxas works from the last entry to the first, and numbers the addresses of
  // globals as it meets them. Keeping the last twin keeps those numbers.
  for (const PTXEntry &Entry : reverse(Entries)) {
    if (Entry.IsReferenced)
      continue;
    auto &Twins = Kept[*Entry.Form];
    // A shared variable is placed differently once a single kernel uses it.
    if (Twins.size() < (Entry.HasCommonShared ? 2 : 1)) {
      Twins.push_back(&Entry);
      continue;
    }
    Result.Cut.push_back({Entry.Item->Name, Twins[0]->Item->Name, Entry.Reached,
                          Twins[0]->Reached});
    CutNames.insert(Entry.Item->Name);
  }
  if (Result.Cut.empty())
    return Result;

  const char *Copied = M.Text.begin();
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Entry && CutNames.contains(Item.Name)) {
      Result.Text.append(Copied, Item.Text.begin())
          .append(Item.Text.count('\n'), '\n');
      Copied = Item.Text.end();
    }
  Result.Text.append(Copied, M.Text.end());
  return Result;
}

} // namespace nvptx_passes
