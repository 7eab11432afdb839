// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the items that stay in their old order, on which their layout depends.

#include "Binary/Folding/PTXCut.h"

#include "Binary/Folding/Imports.h"
#include "Binary/PTX/Entries.h"
#include "Binary/PTX/Splice.h"
#include "Binary/PTX/Tokens.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <set>

using namespace llvm;

namespace nvptx_passes {

// .version, .target and .address_size, without the comments, which name the
// first item.
static std::string directivesOf(const PTXModule &M) {
  StringRef Preamble =
      M.Items.empty()
          ? M.Text
          : M.Text.take_front(M.Items[0].Text.begin() - M.Text.begin());
  std::string Text;
  for (PTXTokens Tokens(Preamble); !Tokens.done(); Tokens.next())
    Text += (Tokens.peek()[0] == '.' && !Text.empty() ? "\n" : " ") +
            Tokens.peek().str();
  return StringRef(Text).ltrim().str() + "\n";
}

// Between the braces of a `.section`; nothing for any other item.
static StringRef contentsOfSection(const PTXItem &Item) {
  return Item.Text.starts_with(".section")
             ? Item.Text.split('{').second.drop_back(Item.Text.ends_with("}"))
             : "";
}

// It has the names of the inlined functions, each after a label.
static bool isNameSection(const PTXItem &Item) {
  return Item.Text.starts_with(".section") &&
         Item.Text.split('{').first.trim().ends_with(".debug_str");
}

StringRef whyNotCuttable(const PTXModule &M) {
  if (StringRef(directivesOf(M)).contains("debug") ||
      any_of(M.Items, [](const PTXItem &Item) {
        return !isNameSection(Item) &&
               !PTXTokens(contentsOfSection(Item)).done();
      }))
    return "its PTX has full debug info";
  if (M.Text.contains(".callprototype"))
    return ties::IndirectCalls;
  if (any_of(M.Items, [](const PTXItem &Item) {
        return Item.Kind == PTXItem::Other && !Item.Text.starts_with(".pragma");
      }))
    return "its PTX has an alias or an unknown directive";
  // Between items there may then be nothing but comments.
  for (auto [Item, Next] : zip(M.Items, drop_begin(M.Items, !M.Items.empty())))
    if (!PTXTokens(
             {Item.Text.end(), size_t(Next.Text.begin() - Item.Text.end())})
             .done())
      return "its PTX changes its target";
  return "";
}

StringRef tieOf(const PTXEntry &Entry) {
  if (Entry.IsReferenced)
    return ties::AddressTaken;
  if (!Entry.Closure->Tie.empty())
    return Entry.Closure->Tie;
  // ptxas would place it anew for those that are left.
  if (Entry.Closure->HasCommonShared)
    return "it has a __shared__ variable in common with another kernel";
  return "";
}

static bool isDynamicShared(const PTXItem &Item) {
  return Item.Kind == PTXItem::SharedVariable && Item.IsExtern;
}

// Without its value; empty unless Item is a __constant__ variable.
static StringRef declarationOfConstant(const PTXItem &Item) {
  StringRef Declaration = Item.Text.split('=').first.rtrim("; \t\n");
  return Item.Kind == PTXItem::ConstantVariable && !Item.IsExtern &&
                 Item.Name.end() <= Declaration.end() && !Item.Name.empty()
             ? Declaration
             : "";
}

std::string describeSurroundings(const PTXModule &M) {
  // ptxas aligns dynamic shared memory for the strictest array of the file.
  std::set<StringRef> Declarations;
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Other)
      Declarations.insert(Item.Text);
    else if (isDynamicShared(Item))
      Declarations.insert(
          Item.Text.take_front(Item.Name.begin() - Item.Text.begin()));
  std::string Text = directivesOf(M) + join(Declarations, "\n");
  // Their size is an attribute of every kernel.
  for (const PTXItem &Item : M.Items)
    if (StringRef Constant = declarationOfConstant(Item); !Constant.empty())
      Text += splice(Constant, {{Item.Name, ""}});
  return Text;
}

static DenseSet<const PTXItem *>
withWhatTheyReach(ArrayRef<const PTXEntry *> Entries) {
  DenseSet<const PTXItem *> Items;
  for (const PTXEntry *Entry : Entries) {
    Items.insert(Entry->Item);
    const PTXClosure &Own = *Entry->Closure;
    for (const auto *List :
         {&Own.Reached, &Own.Variables, &Own.DriverFunctions})
      Items.insert(List->begin(), List->end());
  }
  return Items;
}

// A prototype goes with its definition.
static const PTXItem *definitionOf(const PTXModule &M, const PTXItem &Item) {
  return Item.Kind == PTXItem::Entry || Item.Kind == PTXItem::Function
             ? M.find(Item.Name)
             : &Item;
}

// The section of names, less those that Code does not use. The first always
// stays, as it does in a cubin.
static std::string withOnlyUsedNames(const PTXItem &Section, StringRef Code) {
  StringSet<> Used;
  for (StringRef Rest = Code;
       !(Rest = Rest.split("function_name").second).empty();) {
    PTXTokens Tokens(Rest);
    Used.insert(Tokens.next());
    // An offset could lead into any name.
    if (Tokens.peek() != ",")
      return Section.Text.str();
  }
  StringRef Contents = contentsOfSection(Section), Previous;
  std::vector<StringRef> Labels;
  for (PTXTokens Tokens(Contents); !Tokens.done(); Previous = Tokens.next())
    if (Tokens.peek() == ":" && !Previous.empty())
      Labels.push_back(Previous);
  std::vector<Replacement> Cuts;
  for (size_t At = 1; At < Labels.size(); ++At) {
    const char *End =
        At + 1 == Labels.size() ? Contents.end() : Labels[At + 1].begin();
    if (!Used.contains(Labels[At]))
      Cuts.push_back(
          {{Labels[At].begin(), size_t(End - Labels[At].begin())}, ""});
  }
  return splice(Section.Text, std::move(Cuts));
}

static std::string withDebugInfoOf(const PTXModule &M, std::string Code) {
  std::string Info;
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::DebugInfo)
      Info += (isNameSection(Item) ? withOnlyUsedNames(Item, Code)
                                   : Item.Text.str()) +
              "\n";
  return std::move(Code) + Info;
}

std::string withoutEntries(const PTXModule &M,
                           ArrayRef<const PTXEntry *> Entries,
                           function_ref<bool(StringRef)> MayGo) {
  DenseSet<const PTXItem *> Going = withWhatTheyReach(Entries);
  std::vector<const PTXItem *> Roots;
  for (const PTXItem &Item : M.Items)
    // In relocatable code, other files may use what has linkage.
    if (!Going.contains(definitionOf(M, Item)) ||
        Item.Kind == PTXItem::ConstantVariable ||
        (Item.Kind == PTXItem::GlobalVariable && !MayGo(Item.Name)) ||
        (Item.Kind != PTXItem::Entry &&
         (Item.Text.starts_with(".visible") || Item.Text.starts_with(".weak"))))
      Roots.push_back(definitionOf(M, Item));
  SetVector<const PTXItem *> Staying = PTXReferences(M).reachedFrom(Roots);

  std::string Text = directivesOf(M);
  for (const PTXItem &Item : M.Items)
    if (Item.Kind != PTXItem::DebugInfo &&
        Staying.contains(definitionOf(M, Item)))
      Text.append(Item.Text).push_back('\n');
  return withDebugInfoOf(M, std::move(Text));
}

std::string fileOfEntries(const PTXModule &M, ArrayRef<NamedEntry> Entries) {
  DenseMap<const PTXItem *, SmallVector<StringRef, 1>> NamesOf;
  std::vector<const PTXEntry *> Models;
  for (auto [Entry, Name] : Entries) {
    NamesOf[Entry->Item].push_back(Name);
    Models.push_back(Entry);
  }
  DenseSet<const PTXItem *> Needed = withWhatTheyReach(Models);

  std::string Text = directivesOf(M);
  for (const PTXItem &Item : M.Items)
    if (Item.Kind == PTXItem::Entry)
      for (StringRef Name : NamesOf.lookup(&Item))
        Text += splice(Item.Text, {{Item.Name, Name.str()}}) + "\n";
    else if (StringRef Constant = declarationOfConstant(Item);
             !Constant.empty() && !Needed.contains(&Item))
      Text.append(Constant).append(";\n");
    else if (Item.Kind == PTXItem::Other || isDynamicShared(Item) ||
             Needed.contains(definitionOf(M, Item)))
      Text.append(Item.Text).push_back('\n');
  return withDebugInfoOf(M, std::move(Text));
}

} // namespace nvptx_passes
