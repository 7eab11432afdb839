// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes each item of a PTX file in a form that does not depend on names.

#include "Binary/Folding/PTXForms.h"

#include "Binary/PTX/Scopes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

/// What the items so far have declared; ptxas too reads a file from the top.
struct ModuleScope {
  const PTXModule &M;
  std::vector<PTXForm> &Forms;
  PTXScopes Scopes;
  /// By the Id of a name: its item, and which of that item's names it is.
  std::vector<std::pair<const PTXItem *, uint32_t>> Symbols;

  PTXForm &formOf(const PTXItem &Item) { return Forms[&Item - M.Items.data()]; }
};

/// Writes the form of one item.
class FormWriter {
public:
  FormWriter(ModuleScope &Module, const PTXItem &Item)
      : Module(Module), Scopes(Module.Scopes), Item(Item),
        Form(Module.formOf(Item)) {}
  std::string write();

private:
  /// These cannot begin a piece of valid PTX.
  enum Tag : char { Declaration = 1, Local, Outer, Label, Gap };

  void add(Tag T, std::initializer_list<uint32_t> Numbers = {});
  void addStatement(const PTXStatement &S);
  void addLocation(const PTXStatement &S);
  void addDeclaration(const PTXPiece &Name);
  void addUse(const PTXPiece &Name);
  void addLabel(const PTXPiece &Name);
  uint32_t noteUse(const PTXItem &Used, bool IsCall);
  void assumeAllNamesAreUsed();

  ModuleScope &Module;
  PTXScopes &Scopes;
  const PTXItem &Item;
  PTXForm &Form;
  std::string Text;
  uint32_t Locals = 0;
  DenseMap<const PTXItem *, uint32_t> UseNumbers;
  DenseMap<StringRef, uint32_t> LabelNumbers;
  DenseSet<StringRef> DefinedLabels, BuiltIns;
  /// Cleared by whatever ptxas may read otherwise than we do, or reject.
  bool IsUnderstood = true;
};

} // namespace

// ptxas reads `mul.lo` as one word, which `mul .lo` is not. No such word ends
// in a type or a state space.
static bool mayStandApart(StringRef Modifier) {
  return isStateSpace(Modifier.split(':').first) || Modifier == ".pred" ||
         (Modifier.size() > 2 && StringRef("bsufv").contains(Modifier[1]) &&
          isDigit(Modifier[2]));
}

static bool isReserved(StringRef Name) {
  return is_contained<StringRef>(
      {"_", "WARP_SZ", "function_name", "inlined_at"}, Name);
}

// A declaration does not always hide a special register: ptxas takes a
// parameter called `%laneid` for that register, or crashes. More come with each
// GPU, but none has as short a name as compilers' `%r1` and `%rd1`, except
// these.
static bool mayBeSpecialRegister(StringRef Name) {
  return Name == "A7" || Name.starts_with("%pm") ||
         (Name.starts_with("%") && Name.rtrim("0123456789").size() > 3);
}

static bool isKnownInBody(const PTXStatement &S) {
  if (S.Kind != PTXStatement::Directive)
    return S.Kind != PTXStatement::Function;
  return is_contained<StringRef>({".pragma", ".loc", ".target", ".calltargets",
                                  ".branchtargets", ".callprototype"},
                                 S.Opcode);
}

void FormWriter::add(Tag T, std::initializer_list<uint32_t> Numbers) {
  Text += static_cast<char>(T);
  for (uint32_t Number : Numbers) {
    uint8_t Bytes[5];
    Text.append(reinterpret_cast<char *>(Bytes), encodeULEB128(Number, Bytes));
  }
}

uint32_t FormWriter::noteUse(const PTXItem &Used, bool IsCall) {
  auto [Number, IsNew] = UseNumbers.try_emplace(&Used, Form.Uses.size());
  if (IsNew) {
    Form.Uses.push_back(&Used);
    Module.formOf(Used).Users.push_back(&Item);
  }
  Module.formOf(Used).IsAddressTaken |= !IsCall;
  return Number->second;
}

void FormWriter::addDeclaration(const PTXPiece &Name) {
  add(Declaration);
  IsUnderstood &= !isReserved(Name.Text) && !LabelNumbers.contains(Name.Text);
  if (Scopes.depth() != 0) {
    IsUnderstood &= Scopes.declare(Name, Locals++);
    return;
  }
  // A prototype stands for the definition.
  const PTXItem *Meant = Module.M.find(Name.Text);
  if (Name.Count || !Meant)
    Meant = &Item;
  if (Scopes.declare(Name, Module.Symbols.size()))
    Module.Symbols.emplace_back(Meant, Form.DeclaredNames);
  else if (Name.Count ||
           Module.Symbols[Scopes.find(Name.Text)->Id].first != Meant)
    IsUnderstood = false;
  ++Form.DeclaredNames;
}

void FormWriter::addUse(const PTXPiece &Name) {
  IsUnderstood &= !DefinedLabels.contains(Name.Text);
  std::optional<PTXScopes::Symbol> Symbol = Scopes.find(Name.Text);
  // ptxas confuses a local with a like name in the module, even a later one: it
  // may take the register `r1` for a call of the function `r1`.
  if (!Symbol || Symbol->Depth != 0)
    IsUnderstood &= !Module.M.find(Name.Text);
  if (!Symbol) {
    BuiltIns.insert(Name.Text);
    Text.append(Name.Text).push_back(' ');
  } else if (Symbol->Depth != 0) {
    add(Local, {Symbol->Id, Symbol->Index});
  } else {
    auto [Used, Which] = Module.Symbols[Symbol->Id];
    add(Outer,
        {noteUse(*Used, Name.Role == PTXPiece::Callee), Which, Symbol->Index});
  }
}

// A label can be used before it is defined. Numbering labels by their spelling
// keeps whichever rule ptxas then follows, so long as nothing else is so
// spelled.
void FormWriter::addLabel(const PTXPiece &Name) {
  IsUnderstood &= !Scopes.find(Name.Text) && !BuiltIns.contains(Name.Text) &&
                  !isReserved(Name.Text);
  if (Name.Role == PTXPiece::Label)
    DefinedLabels.insert(Name.Text);
  add(Label,
      {LabelNumbers.try_emplace(Name.Text, LabelNumbers.size()).first->second});
}

// Each PTX file numbers the source files in its own way, and the name of an
// inlined function may hold that of the file that was compiled:
//
//   .loc 2 7 38, function_name L, inlined_at 1 8 5  ->  "b.h" 7 38, "a.cu" 8 5
void FormWriter::addLocation(const PTXStatement &S) {
  StringRef Previous;
  bool InName = false;
  for (const PTXPiece &P : S.Pieces) {
    Form.TokenBytes += P.Text.size();
    InName = P.Text == "function_name" || (InName && P.Text != ",");
    StringRef Path = Previous == ".loc" || Previous == "inlined_at"
                         ? Module.M.Files.lookup(P.Text)
                         : "";
    if (!InName)
      Text.append(Path.empty() ? P.Text : Path).push_back(' ');
    Previous = P.Text;
  }
}

void FormWriter::addStatement(const PTXStatement &S) {
  if (S.Opcode == ".loc")
    return addLocation(S);
  const char *PreviousEnd = nullptr;
  for (const PTXPiece &P : S.Pieces) {
    Form.TokenBytes += P.Text.size();
    switch (P.Role) {
    case PTXPiece::Modifier:
      if (P.Text.begin() != PreviousEnd && !mayStandApart(P.Text))
        add(Gap);
      [[fallthrough]];
    case PTXPiece::Opcode:
    case PTXPiece::Syntax:
      IsUnderstood &= isPrint(P.Text[0]) && P.Text != "#";
      Text.append(P.Text).push_back(' ');
      break;
    case PTXPiece::Declared:
      addDeclaration(P);
      break;
    case PTXPiece::Parameter:
      add(Declaration);
      break;
    case PTXPiece::Use:
    case PTXPiece::Callee:
      addUse(P);
      break;
    case PTXPiece::Label:
    case PTXPiece::Target:
      addLabel(P);
      break;
    }
    if (P.isName() && mayBeSpecialRegister(P.Text))
      Text.append(P.Text).push_back(' ');
    PreviousEnd = P.Text.end();
  }
}

void FormWriter::assumeAllNamesAreUsed() {
  for (PTXTokens Tokens(Item.Text); !Tokens.done(); Tokens.next()) {
    StringRef Name = Tokens.peek().split('.').first;
    if (Name.data() == Item.Name.data())
      continue;
    if (std::optional<PTXScopes::Symbol> Symbol = Scopes.find(Name))
      noteUse(*Module.Symbols[Symbol->Id].first, /*IsCall=*/false);
    else if (const PTXItem *Later = Module.M.find(Name))
      noteUse(*Later, /*IsCall=*/false);
  }
}

std::string FormWriter::write() {
  PTXParser Parser(Item.Text);
  SmallVector<PTXPiece> Parameters;
  bool HasStatic = false;
  while (const PTXStatement *S = Parser.next()) {
    addStatement(*S);
    if (S->Kind == PTXStatement::OpenScope) {
      Scopes.open();
      // They are in the scope of the body.
      for (const PTXPiece &Name : Parameters)
        addDeclaration(Name);
      Parameters.clear();
      if (Scopes.depth() > PTXScopes::MaxDepth)
        Parser.fail(S->Text, "scopes are nested too deeply");
    } else if (S->Kind == PTXStatement::CloseScope) {
      Scopes.close();
    } else if (Scopes.depth() == 0) {
      copy_if(S->Pieces, std::back_inserter(Parameters),
              [](const PTXPiece &P) { return P.Role == PTXPiece::Parameter; });
    } else {
      IsUnderstood &= isKnownInBody(*S);
      HasStatic |= S->Opcode == ".global" || S->Opcode == ".const";
      Form.DeclaresShared |= S->Opcode == ".shared";
      Form.UsesConstantSpace |= S->has(".const");
    }
  }
  IsUnderstood &= !Parser.failed() && Scopes.depth() == 0 &&
                  DefinedLabels.size() == LabelNumbers.size();
  while (Scopes.depth() != 0)
    Scopes.close();

  Form.IsKnownByName = !IsUnderstood || HasStatic;
  if (!IsUnderstood) {
    assumeAllNamesAreUsed();
    return "?" + Item.Text.str();
  }
  // A variable that outlives the launch is this function's and no other's.
  return HasStatic ? Text + Item.Name.str() : std::move(Text);
}

PTXForms::PTXForms(const PTXModule &M)
    : First(M.Items.data()), Forms(M.Items.size()) {
  ModuleScope Module{M, Forms, {}, {}};
  for (const PTXItem &Item : M.Items) {
    std::string Text = FormWriter(Module, Item).write();
    // A table may be large, and is part of each entry that uses it.
    if (isVariable(&Item))
      Text = "=" + toHex(SHA256::hash(arrayRefFromStringRef(Text)));
    Module.formOf(Item).Text = Texts.insert(Text).first->getKey();
    if (Item.Kind == PTXItem::ConstantVariable)
      Constants.push_back(&Item);
  }
}

} // namespace nvptx_passes
