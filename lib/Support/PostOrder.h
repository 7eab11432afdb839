// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Computes a value for each node of a graph from those of its children.

#ifndef NVPTX_PASSES_SUPPORT_POSTORDER_H
#define NVPTX_PASSES_SUPPORT_POSTORDER_H

#include "llvm/ADT/SmallVector.h"

namespace nvptx_passes {

/// Memoised recursion over an acyclic graph that needs no call stack, since
/// types and constants may nest as deep as the input likes. \p Compute runs on
/// a node once \p Results has all of its \p Children.
template <class Node, class Map, class ChildrenFn, class ComputeFn>
auto computeBottomUp(Node Root, Map &Results, ChildrenFn Children,
                     ComputeFn Compute) {
  if (auto Known = Results.find(Root); Known != Results.end())
    return Known->second;
  llvm::SmallVector<Node> Stack{Root};
  while (!Stack.empty()) {
    Node Top = Stack.back();
    size_t Depth = Stack.size();
    if (!Results.count(Top)) {
      for (Node Child : Children(Top))
        if (!Results.count(Child))
          Stack.push_back(Child);
      if (Stack.size() != Depth)
        continue;
      auto Result = Compute(Top);
      Results[Top] = Result;
    }
    Stack.pop_back();
  }
  return Results.find(Root)->second;
}

} // namespace nvptx_passes

#endif
