// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows each address through the registers of a function, in any order of its
// instructions. Whatever is computed from an address counts as that address,
// and registers that are spelled alike count as one; both err on the safe side.

#include "Binary/Folding/AddressUses.h"

#include "Binary/PTX/Parser.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace nvptx_passes {

namespace {
/// A register or a variable, within one function.
struct FlowNode {
  SmallVector<StringRef, 1> FlowsTo;
  AddressUse Use = AddressUse::Read;
};
using FlowGraph = DenseMap<StringRef, FlowNode>;
} // namespace

static bool computesFirstOperand(StringRef Opcode) {
  return is_contained({"mov", "cvta", "cvt", "add", "addc", "sub", "subc",
                       "mad", "mul", "selp", "and", "or", "xor", "shl", "shr",
                       "min", "max"},
                      Opcode);
}

// Of a name in the operand at Position. To compare an address does no harm so
// long as none escapes.
static AddressUse useIn(const PTXStatement &S, size_t Position) {
  if (is_contained({"ld", "ldu", "prefetch", "setp", "isspacep"}, S.Opcode) ||
      (S.Opcode == "cp" && Position == 1))
    return AddressUse::Read;
  bool IsAddress = S.Operands[Position].starts_with("[");
  if (IsAddress && is_contained({"st", "atom", "red"}, S.Opcode))
    return AddressUse::Written;
  return S.Opcode == "st" && (S.has(".local") || S.has(".param"))
             ? AddressUse::Passed
             : AddressUse::Escapes;
}

static void addFlows(const PTXStatement &S, FlowGraph &Graph) {
  SmallVector<StringRef, 2> Results;
  size_t Position = 0;
  for (const PTXPiece &Piece : S.Pieces) {
    if (Piece.Role != PTXPiece::Use || S.Operands.empty() ||
        Piece.Text.begin() < S.Operands[0].begin())
      continue;
    while (Position + 1 < S.Operands.size() &&
           Piece.Text.begin() >= S.Operands[Position + 1].begin())
      ++Position;
    FlowNode &Node = Graph[Piece.Text];
    if (!computesFirstOperand(S.Opcode))
      Node.Use = std::max(Node.Use, useIn(S, Position));
    else if (Position == 0)
      Results.push_back(Piece.Text);
    else
      append_range(Node.FlowsTo, Results);
  }
}

static void addUsesIn(const PTXItem &Function, StringMap<AddressUse> &Uses) {
  FlowGraph Graph;
  PTXParser Parser(Function.Text);
  while (const PTXStatement *S = Parser.next())
    if (S->Kind == PTXStatement::Instruction)
      addFlows(*S, Graph);
    else if (S->Kind != PTXStatement::Directive)
      for (const PTXPiece &Piece : S->Pieces) {
        AddressUse &Use = Graph[Piece.Text].Use;
        if (Piece.Role == PTXPiece::Use)
          Use = std::max(Use, AddressUse::InData);
        // It may be the register in which the function returns an address.
        else if (Piece.Role == PTXPiece::Parameter)
          Use = std::max(Use, AddressUse::Passed);
      }
  if (Parser.failed())
    for (auto &Known : Uses)
      Known.second = std::max(Known.second, AddressUse::Passed);

  for (StringRef Name : make_first_range(Graph)) {
    auto Variable = Uses.find(Name);
    if (Variable == Uses.end())
      continue;
    SetVector<StringRef> Holders;
    Holders.insert(Name);
    for (size_t Next = 0; Next != Holders.size(); ++Next) {
      const FlowNode &Node = Graph.at(Holders[Next]);
      Variable->second = std::max(Variable->second, Node.Use);
      Holders.insert(Node.FlowsTo.begin(), Node.FlowsTo.end());
    }
  }
}

StringMap<AddressUse> addressUsesIn(const PTXModule &M,
                                    ArrayRef<PTXEntry> Entries) {
  // Code that is not followed may do anything with any of them.
  AddressUse Least =
      any_of(Entries,
             [](const PTXEntry &One) { return One.Closure->MayUseAnyVariable; })
          ? AddressUse::Passed
          : AddressUse::Read;
  StringMap<AddressUse> Uses;
  DenseSet<const PTXItem *> Users;
  for (const PTXEntry &Entry : Entries) {
    const PTXClosure &Own = *Entry.Closure;
    for (const PTXItem *Variable : Own.Variables)
      Uses[Variable->Name] = Least;
    if (!Own.Variables.empty()) {
      Users.insert(Entry.Item);
      Users.insert(Own.Reached.begin(), Own.Reached.end());
    }
  }
  for (const PTXItem &Item : M.Items)
    if (!Uses.empty() && (Users.contains(&Item) || isVariable(&Item)))
      addUsesIn(Item, Uses);
  return Uses;
}

} // namespace nvptx_passes
