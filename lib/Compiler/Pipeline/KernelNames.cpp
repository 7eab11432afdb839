// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `void nn::attn<64>(float*)` answers to its symbol, and to
//
//   nn::attn<64>(float*)   nn::attn<64>   nn::attn   attn<64>   attn
//
// with or without spaces, and to a glob that matches one of them. A symbol
// names its function alone. Of other names for one kernel, the longest counts.

#include "Compiler/Pipeline/KernelNames.h"

#include "Compiler/IR/DeviceModule.h"
#include "Compiler/Pipeline/Parameters.h"
#include "Measure/Report/KernelName.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace nvptx_passes {

static std::string withoutSpaces(StringRef Text) {
  std::string Result = Text.str();
  erase(Result, ' ');
  return Result;
}

// Without the brackets at its end, and all that is between them.
static StringRef withoutLastGroup(StringRef Name, char Open, char Close) {
  if (!Name.ends_with(Close))
    return Name;
  int Depth = 0;
  for (size_t At = Name.size(); At--;)
    if (!(Depth += (Name[At] == Close) - (Name[At] == Open)))
      return Name.take_front(At);
  return Name;
}

// The plainest comes first.
static SmallVector<std::string> spellingsOf(StringRef Symbol) {
  std::string Whole = withoutSpaces(kernelName(Symbol));
  StringRef Instance = withoutLastGroup(Whole, '(', ')'),
            Qualified = withoutLastGroup(Instance, '<', '>');
  SmallVector<std::string> All;
  for (size_t End = Qualified.size(); End != StringRef::npos;) {
    End = Qualified.take_front(End).rfind("::");
    for (StringRef Name : {Qualified, Instance, StringRef(Whole)})
      All.emplace_back(Name.substr(End == StringRef::npos ? 0 : End + 2));
  }
  All.emplace_back(Symbol);
  return All;
}

Plan withKernelSymbols(Plan P, Module &M,
                       function_ref<void(const Twine &)> Warn) {
  std::vector<std::pair<std::string, KernelChoice>> Patterns;
  for (auto Own = P.Kernels.begin(); Own != P.Kernels.end();)
    if (Function *F = M.getFunction(Own->first); F && !F->isDeclaration()) {
      ++Own;
    } else {
      Patterns.emplace_back(*Own);
      Own = P.Kernels.erase(Own);
    }
  if (Patterns.empty())
    return P;
  stable_sort(Patterns, [](const auto &A, const auto &B) {
    return A.first.size() > B.first.size();
  });

  std::vector<std::pair<StringRef, SmallVector<std::string>>> Kernels;
  std::vector<std::string> Plainest;
  for (Function *Kernel : kernelsOf(M)) {
    Kernels.emplace_back(Kernel->getName(), spellingsOf(Kernel->getName()));
    Plainest.push_back(Kernels.back().second.front());
  }
  for (const auto &[Name, Choice] : Patterns) {
    std::string Wanted = withoutSpaces(Name);
    auto Glob = expectedToOptional(GlobPattern::create(Wanted));
    bool Matches = false;
    for (const auto &[Symbol, Spellings] : Kernels)
      if (any_of(Spellings, [&](StringRef Spelling) {
            return Spelling == Wanted || (Glob && Glob->match(Spelling));
          })) {
        P.Kernels.emplace(Symbol, Choice);
        Matches = true;
      }
    if (!Matches && !Kernels.empty())
      Warn("ptx-kernel: no kernel of " + M.getSourceFileName() +
           " is called '" + Name + "'" + didYouMean(Wanted, Plainest));
  }
  return P;
}

} // namespace nvptx_passes
