#include "Warp/JoinPoints.h"

#include "Target/DeviceModule.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include <deque>

using namespace llvm;

namespace nvptx_passes {

BlockSet blocksReached(ArrayRef<BasicBlock *> From, const BasicBlock *Stop) {
  BlockSet Reached;
  for (BasicBlock *BB : From)
    if (BB != Stop)
      Reached.insert(BB);
  for (size_t I = 0; I != Reached.size(); ++I)
    for (BasicBlock *Next : successors(Reached[I]))
      if (Next != Stop)
        Reached.insert(Next);
  return Reached;
}

BlockSet blocksReaching(BlockSet To) {
  for (size_t I = 0; I != To.size(); ++I) {
    BasicBlock *BB = To[I];
    To.insert(pred_begin(BB), pred_end(BB));
  }
  return To;
}

static bool mayWait(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->doesNotReturn())
    return false;
  const Function *Callee = Call->getCalledFunction();
  if (Callee && Callee->isIntrinsic())
    return Call->isConvergent();
  return !Callee || !isSystemCall(*Callee);
}

static BlockSet stayingBlocks(Function &F, bool IsKernel, BlockSet Waiting) {
  BlockSet Returning;
  for (BasicBlock &BB : F)
    if (isa<ReturnInst>(BB.getTerminator()))
      Returning.insert(&BB);
  if (!IsKernel)
    Waiting.set_union(Returning);
  Returning = blocksReaching(std::move(Returning));

  for (auto SCC = scc_begin(&F); !SCC.isAtEnd(); ++SCC)
    for (BasicBlock *BB : *SCC)
      if (SCC.hasCycle() || (Returning.contains(BB) && any_of(*BB, mayWait)))
        Waiting.insert(BB);
  return blocksReaching(std::move(Waiting));
}

namespace {
/// The staying blocks with their edges reversed; the root is the one exit.
struct Node {
  BasicBlock *Block = nullptr;
  SmallVector<Node *, 2> Next, Previous;
  Node *PostDominator = nullptr;
  unsigned Order = 0;

  void linkTo(Node &To) {
    Next.push_back(&To);
    To.Previous.push_back(this);
  }
};
} // namespace
} // namespace nvptx_passes

template <> struct llvm::GraphTraits<nvptx_passes::Node *> {
  using NodeRef = nvptx_passes::Node *;
  using ChildIteratorType = NodeRef *;
  // NOLINTBEGIN(readability-identifier-naming): GraphTraits sets the names.
  static NodeRef getEntryNode(NodeRef N) { return N; }
  static ChildIteratorType child_begin(NodeRef N) {
    return N->Previous.begin();
  }
  static ChildIteratorType child_end(NodeRef N) { return N->Previous.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace nvptx_passes {

// The iterative algorithm of Cooper, Harvey and Kennedy.
static void findPostDominators(Node &Exit) {
  SmallVector<Node *> Order(post_order(&Exit));
  for (auto [Index, N] : enumerate(Order))
    N->Order = Index;
  Exit.PostDominator = &Exit;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Node *N : drop_begin(reverse(Order))) {
      Node *Common = nullptr;
      for (Node *Next : N->Next) {
        if (!Next->PostDominator)
          continue;
        while (Common && Common != Next) {
          Node *&Nearer = Common->Order < Next->Order ? Common : Next;
          Nearer = Nearer->PostDominator;
        }
        Common = Next;
      }
      Changed |= std::exchange(N->PostDominator, Common) != Common;
    }
}

JoinPoints::JoinPoints(Function &F, bool IsKernel, const BlockSet &WarpBlocks)
    : Staying(stayingBlocks(F, IsKernel, WarpBlocks)) {
  std::deque<Node> Storage(1);
  Node &Exit = Storage.front();
  DenseMap<BasicBlock *, Node *> Nodes;
  auto Create = [&](BasicBlock *BB) {
    Storage.emplace_back().Block = BB;
    return &Storage.back();
  };
  for (BasicBlock *BB : Staying)
    Nodes[BB] = Create(BB);

  for (auto SCC = scc_begin(&F); !SCC.isAtEnd(); ++SCC) {
    BasicBlock *Header = SCC->back();
    if (isLeaving(Header))
      continue;
    SmallPtrSet<BasicBlock *, 8> Members(SCC->begin(), SCC->end());
    bool IsLast = all_of(*SCC, [&](BasicBlock *BB) {
      return all_of(successors(BB), [&](BasicBlock *Next) {
        return Members.contains(Next) || isLeaving(Next);
      });
    });
    // A loop that lanes leave only to end meets again, at the latest, at its
    // top.
    Node *NextRound = IsLast ? Create(Header) : nullptr;
    if (IsLast)
      (SCC.hasCycle() ? NextRound : Nodes[Header])->linkTo(Exit);
    for (BasicBlock *BB : *SCC)
      for (BasicBlock *Next : successors(BB))
        if (!isLeaving(Next))
          Nodes[BB]->linkTo(IsLast && Next == Header ? *NextRound
                                                     : *Nodes[Next]);
  }

  findPostDominators(Exit);
  for (auto [BB, N] : Nodes)
    if (N->PostDominator)
      Joins[BB] = N->PostDominator->Block;
}

} // namespace nvptx_passes
