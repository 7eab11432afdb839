// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows each address through the registers of a function, in any order of its
// instructions. Whatever is computed from an address counts as that address,
// and registers that are spelled alike count as one; both err on the safe side.
// So does taking all local memory, where printf's arguments go, for one
// register.

#include "Binary/Folding/AddressUses.h"

#include "Binary/Folding/Imports.h"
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

struct FlowGraph {
  void addInstruction(const PTXStatement &S);
  void addOperand(const PTXStatement &S, size_t Position, StringRef Name);
  void raise(StringRef Name, AddressUse Use) {
    Nodes[Name].Use = std::max(Nodes[Name].Use, Use);
  }
  /// Those that the driver has not taken go where they are not followed.
  void releaseArguments();

  DenseMap<StringRef, FlowNode> Nodes;
  /// Of the instruction that is being added.
  SmallVector<StringRef, 2> Results;
  /// Each with the parameter that it is stored in.
  SmallVector<std::pair<StringRef, StringRef>> Arguments;
};
} // namespace

static constexpr StringLiteral LocalMemory = "local memory";

static bool computesFirstOperand(StringRef Opcode) {
  return is_contained({"mov", "cvta", "cvt", "add", "addc", "sub", "subc",
                       "mad", "mul", "selp", "and", "or", "xor", "shl", "shr",
                       "min", "max"},
                      Opcode);
}

// To compare an address does no harm so long as none escapes.
void FlowGraph::addOperand(const PTXStatement &S, size_t Position,
                           StringRef Name) {
  raise(Name, AddressUse::Read);
  bool IsLoad = S.Opcode == "ld" || S.Opcode == "ldu";
  if (computesFirstOperand(S.Opcode)) {
    if (Position == 0)
      Results.push_back(Name);
    else
      append_range(Nodes[Name].FlowsTo, Results);
  } else if (IsLoad && Position == 0) {
    if (S.has(".local") || none_of(S.Modifiers, [](StringRef Modifier) {
          return isStateSpace(Modifier.split(':').first);
        }))
      Nodes[LocalMemory].FlowsTo.push_back(Name);
  } else if (IsLoad ||
             is_contained({"prefetch", "setp", "isspacep"}, S.Opcode) ||
             (S.Opcode == "cp" && Position == 1)) {
    return;
  } else if (S.Operands[Position].starts_with("[") &&
             is_contained({"st", "atom", "red"}, S.Opcode)) {
    raise(Name, AddressUse::Written);
  } else if (S.Opcode == "st" && S.has(".local")) {
    raise(LocalMemory, AddressUse::Read);
    Nodes[Name].FlowsTo.push_back(LocalMemory);
  } else if (S.Opcode == "st" && S.has(".param")) {
    Arguments.emplace_back(Name,
                           S.Operands[0].drop_front().ltrim().take_until(
                               [](char C) { return is_contained("+] ", C); }));
  } else {
    raise(Name, AddressUse::Escapes);
  }
}

void FlowGraph::addInstruction(const PTXStatement &S) {
  Results.clear();
  size_t Position = 0;
  bool CallsDriver = false;
  for (const PTXPiece &Piece : S.Pieces) {
    CallsDriver |=
        Piece.Role == PTXPiece::Callee && isDriverFunction(Piece.Text);
    if (Piece.Role != PTXPiece::Use || S.Operands.empty() ||
        Piece.Text.begin() < S.Operands[0].begin())
      continue;
    while (Position + 1 < S.Operands.size() &&
           Piece.Text.begin() >= S.Operands[Position + 1].begin())
      ++Position;
    if (CallsDriver)
      erase_if(Arguments, [&](auto One) { return One.second == Piece.Text; });
    else
      addOperand(S, Position, Piece.Text);
  }
  // A callee can read the local memory of its caller.
  if (S.Opcode == "call" && !CallsDriver)
    raise(LocalMemory, AddressUse::Escapes);
  if (S.Opcode == "call")
    releaseArguments();
}

void FlowGraph::releaseArguments() {
  for (StringRef Name : make_first_range(Arguments))
    raise(Name, AddressUse::Escapes);
  Arguments.clear();
}

static void addUsesIn(const PTXItem &Item, StringMap<AddressUse> &Uses) {
  FlowGraph Graph;
  PTXParser Parser(Item.Text);
  while (const PTXStatement *S = Parser.next())
    if (S->Kind == PTXStatement::Instruction)
      Graph.addInstruction(*S);
    else if (S->Kind != PTXStatement::Directive)
      for (const PTXPiece &Piece : S->Pieces) {
        if (Piece.Role == PTXPiece::Use)
          Graph.raise(Piece.Text, AddressUse::InData);
        // It may be the register in which the function returns an address.
        else if (Piece.Role == PTXPiece::Parameter)
          Graph.raise(Piece.Text, AddressUse::Escapes);
      }
  Graph.releaseArguments();
  if (Parser.failed())
    for (auto &Known : Uses)
      Known.second = std::max(Known.second, AddressUse::Escapes);

  for (StringRef Name : make_first_range(Graph.Nodes)) {
    auto Variable = Uses.find(Name);
    if (Variable == Uses.end())
      continue;
    SetVector<StringRef> Holders;
    Holders.insert(Name);
    for (size_t Next = 0; Next != Holders.size(); ++Next) {
      const FlowNode &Node = Graph.Nodes.at(Holders[Next]);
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
          ? AddressUse::Escapes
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
