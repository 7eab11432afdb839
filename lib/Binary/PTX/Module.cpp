// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Groups the parser's statements into the top-level items of a file.

#include "Binary/PTX/Module.h"

#include "Binary/PTX/Parser.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace nvptx_passes {

static PTXItem::KindT kindOf(const PTXStatement &S) {
  if (S.Kind == PTXStatement::Function)
    return S.Opcode == ".entry" ? PTXItem::Entry : PTXItem::Function;
  if (S.Kind == PTXStatement::Variables)
    return StringSwitch<PTXItem::KindT>(S.Opcode)
        .Case(".shared", PTXItem::SharedVariable)
        .Case(".global", PTXItem::GlobalVariable)
        .Case(".const", PTXItem::ConstantVariable)
        .Default(PTXItem::OtherVariable);
  return S.Opcode == ".file" || S.Opcode == ".section" ? PTXItem::DebugInfo
                                                       : PTXItem::Other;
}

static void addItem(PTXModule &M, const PTXStatement &S, PTXParser &Parser) {
  PTXItem Item{kindOf(S), {}, S.Text, {}, S.has(".extern")};
  if (S.Kind == PTXStatement::Function)
    Item.Body = Parser.skipBody();
  if (!Item.Body.empty())
    Item.Text = span(Item.Text, Item.Body);

  for (const PTXPiece &Name : S.declared()) {
    if (Item.Name.empty())
      Item.Name = Name.Text;
    if (Name.Count)
      continue;
    auto [Known, IsNew] = M.ByName.try_emplace(Name.Text, M.Items.size());
    if (IsNew)
      continue;
    if (Known->second == M.Items.size() ||
        M.Items[Known->second].Kind != Item.Kind ||
        (!Item.Body.empty() && !M.Items[Known->second].Body.empty()))
      Parser.fail(S.Text, "'" + Name.Text + "' is defined twice");
    if (!Item.Body.empty())
      Known->second = M.Items.size();
  }
  M.Items.push_back(Item);
}

bool PTXModule::looksLike(StringRef Text) {
  return PTXTokens(Text).peek() == ".version";
}

Expected<PTXModule> PTXModule::read(StringRef Text) {
  PTXModule M;
  M.Text = Text;
  PTXParser Parser(Text);
  if (!looksLike(Text))
    Parser.fail(PTXTokens(Text).peek(), "PTX must begin with .version");

  while (const PTXStatement *S = Parser.next()) {
    if (S->Kind == PTXStatement::Empty)
      continue;
    if (!S->Text.starts_with(".")) {
      Parser.fail(S->Text, "expected a PTX directive");
    } else if (S->Opcode == ".target") {
      M.Target = S->Operands[0];
      M.HasDebugInfo |= is_contained(S->Operands, "debug");
    } else if (S->Opcode == ".file") {
      M.HasDebugInfo = true;
      if (S->Pieces.size() > 2)
        M.Files[S->Pieces[1].Text] = span(
            S->Pieces[2].Text,
            S->Pieces[S->Pieces.size() > 3 && S->Pieces[3].Text[0] == '"' ? 3
                                                                          : 2]
                .Text);
      addItem(M, *S, Parser);
    } else if (S->Opcode != ".version" && S->Opcode != ".address_size") {
      addItem(M, *S, Parser);
    }
  }
  if (M.Target.empty())
    Parser.fail(Text, "no .target directive");
  if (Error E = Parser.error())
    return E;
  return M;
}

} // namespace nvptx_passes
