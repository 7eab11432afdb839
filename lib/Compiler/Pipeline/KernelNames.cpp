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
  for (size_t At = Name.size(); At--;) {
    Depth += (Name[At] == Close) - (Name[At] == Open);
    if (Depth == 0)
      return Name.take_front(At);
  }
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

// The star of `k(float*)` is a pointer's, and must not match `k(float*, int)`.
static std::optional<GlobPattern> globOf(StringRef Name, std::string &Storage) {
  int Depth = 0;
  char Before = 0;
  for (char C : Name) {
    Depth += (C == '(' || C == '<') - (C == ')' || C == '>');
    if (C == '*' && Depth > 0 && !StringRef("(<,").contains(Before))
      Storage += '\\';
    Storage += Before = C;
  }
  return expectedToOptional(GlobPattern::create(Storage));
}

// The kernel whose plain name is nearest, with all that tells it from others.
static std::string nearestKernel(StringRef Wanted, Module &M) {
  StringRef Plain =
      Wanted.take_until([](char C) { return C == '<' || C == '('; });
  bool IsInstance = Plain != Wanted;
  Plain = Plain.substr(Plain.find_last_of(':') + 1);
  std::vector<std::string> Names;
  std::vector<std::string> Instances;
  for (Function *Kernel : kernelsOf(M))
    if (std::string Own = spellingsOf(Kernel->getName()).front();
        !didYouMean(Plain, Own).empty() || Plain == Own) {
      Names.push_back(Own);
      Instances.push_back(kernelName(Kernel->getName()));
    }
  if (Names.empty() || (!IsInstance && !is_contained(Names, Plain)))
    return didYouMean(Plain, Names);
  auto Nearest = min_element(Instances, [&](StringRef A, StringRef B) {
    return Wanted.edit_distance(A) < Wanted.edit_distance(B);
  });
  return "; did you mean '" + *Nearest + "'?";
}

Plan withKernelSymbols(Plan P, Module &M,
                       function_ref<void(const Twine &)> Warn) {
  std::vector<std::pair<std::string, KernelChoice>> Patterns;
  for (auto Own = P.Kernels.begin(); Own != P.Kernels.end();)
    if (Function *F = M.getFunction(Own->first); F && !F->isDeclaration()) {
      Own++->second.IsOptional = false;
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
  for (Function *Kernel : kernelsOf(M))
    Kernels.emplace_back(Kernel->getName(), spellingsOf(Kernel->getName()));
  for (auto &[Name, Choice] : Patterns) {
    bool IsOptional = std::exchange(Choice.IsOptional, false);
    std::string Wanted = withoutSpaces(StringRef(Name).ltrim(':')), Escaped;
    std::optional<GlobPattern> Glob = globOf(Wanted, Escaped);
    bool Matches = false;
    for (const auto &[Symbol, Spellings] : Kernels)
      if (any_of(Spellings, [&](StringRef Spelling) {
            return Spelling == Wanted || (Glob && Glob->match(Spelling));
          })) {
        P.Kernels.emplace(Symbol, Choice);
        Matches = true;
      }
    if (!Matches && !IsOptional && !Kernels.empty())
      Warn("ptx-kernel: no kernel of " + M.getSourceFileName() +
           " is called '" + Name + "'" + nearestKernel(Wanted, M));
  }
  return P;
}

} // namespace nvptx_passes
