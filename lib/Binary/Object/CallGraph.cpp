// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Assumes pairs of symbols, caller and callee, in lists that each begin with a
// marker. The first list has the direct calls, and the others are about
// indirect ones.

#include "Binary/Object/CallGraph.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptx_passes {

namespace {
/// A marker has no caller, and the number of its list for a callee.
struct CallEdge {
  uint32_t Caller, Callee;
};
} // namespace

bool hasCallsBetweenKernels(const Cubin &C) {
  constexpr uint32_t DirectCalls = -1;
  bool InDirectCalls = true;
  for (CallEdge Edge : readArray<CallEdge>(C.Elf.dataOf(".nv.callgraph")))
    if (Edge.Caller == 0)
      InDirectCalls &= Edge.Callee == DirectCalls;
    else if (!InDirectCalls)
      return true;
  for (auto [Section, Owner] : zip_equal(C.Elf.Sections, C.OwnerOf))
    if (Section.Name.starts_with(".text.") && !Owner)
      return true;
  return !C.Elf.dataOf(".nv.prototype").empty();
}

std::string renumberedCalls(StringRef Calls, Renumbering &Symbols) {
  std::string Result;
  for (CallEdge Edge : readArray<CallEdge>(Calls))
    for (unsigned Copy = 0; Copy != Symbols.copiesOf(Edge.Caller); ++Copy)
      appendBytes(Result, Edge.Caller == 0
                              ? Edge
                              : CallEdge{Symbols.follow(Edge.Caller, Copy),
                                         Symbols.follow(Edge.Callee, Copy)});
  return Result;
}

} // namespace nvptx_passes
