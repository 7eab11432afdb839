// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A wrong fact costs a useless candidate, or a useful one, and nothing else.

#include "Compiler/Driver/Describe.h"

#include "Binary/PTX/Entries.h"
#include "Binary/PTX/Tokens.h"
#include "Compiler/Analysis/Calls/Reachability.h"
#include "Compiler/Analysis/Memory/ParameterFields.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/Rewrite/ChangeLog.h"
#include "Nvcc/PluginJob.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptx_passes {

static std::vector<FieldFacts> fieldsOf(Function &Kernel) {
  std::vector<FieldPlace> WorthAligning = pointersWithNeighbours(Kernel);
  std::vector<FieldFacts> Fields;
  for (const ParameterField &Field : fieldsReadBy(Kernel))
    if (bool IsPointer = Field.Type->isPointerTy();
        !IsPointer || is_contained(WorthAligning, Field.place()))
      Fields.push_back({Field.place(), Field.bytes(), IsPointer});
  return Fields;
}

std::vector<KernelFacts> describeKernels(const Plan &P, Module &M,
                                         const TargetMachine &TM,
                                         const KernelHashes &Hashes) {
  BoundObstacles Obstacles(M);
  std::vector<KernelFacts> All;
  for (Function *Kernel : kernelsOf(M)) {
    KernelFacts &Facts = All.emplace_back();
    Facts.Symbol = Kernel->getName();
    Facts.Architecture = TM.getTargetCPU();
    Facts.Hash = Hashes.lookup(Facts.Symbol);
    if (const std::optional<PluginJob> &Told = PluginJob::ofThisProcess())
      Facts.Source = Told->Source;
    Facts.Fields = fieldsOf(*Kernel);
    Facts.HasLoops = any_of(functionsReachedFrom({Kernel}), hasLoops);
    auto Own = P.Kernels.find(Facts.Symbol);
    Facts.IsWide = Own != P.Kernels.end() && Own->second.Wide;
    Facts.MayBeCapped = !Obstacles.toCap(*Kernel);
    Facts.MayBeBounded = !Obstacles.toBlockBound(*Kernel);
  }
  return All;
}

// Labels and some variables are numbered by the place of their function in the
// file, which is no difference.
static void addCode(const PTXItem &Item, KernelFacts &Facts,
                    std::string &Code) {
  constexpr StringLiteral Registers[] = {"tid.x",   "tid.y",   "tid.z",
                                         "ctaid.x", "ctaid.y", "ctaid.z"};
  for (auto [Bit, Name] : enumerate(Registers))
    Facts.Dimensions |= Item.Text.contains(Name) << Bit;
  for (PTXTokens Tokens(Item.Text); !Tokens.done();) {
    StringRef Token = Tokens.next();
    Facts.UsesShared |= Token.contains(".shared");
    Facts.UsesLocalOrConst |=
        Token.contains(".local") || Token.contains(".const");
    Code += Token.starts_with("$L__")            ? Token.rsplit('_').second
            : Token.starts_with("__local_depot") ? ""
                                                 : Token;
    Code += ' ';
  }
}

// The back end respells what PTX forbids in an internal name.
static std::string entryName(StringRef Symbol) {
  std::string Name;
  for (char C : Symbol)
    Name += isAlnum(C) || C == '_' || C == '$' ? std::string(1, C) : "_$_";
  return Name;
}

void describeCode(std::vector<KernelFacts> &Kernels, const Module &M,
                  StringRef PTX) {
  ChangeLog Changes = readChangeLog(M);
  RewriteSet Optional = tuneRewrites() & defaultRewrites();
  std::optional<PTXModule> Parsed = expectedToOptional(PTXModule::read(PTX));
  if (!Parsed)
    return Kernels.clear();
  PTXReferences References(*Parsed);
  for (KernelFacts &Facts : Kernels) {
    // Those that cost registers are the likeliest to have done harm.
    for (RewriteKind Kind : {RewriteKind::CostsRegisters, RewriteKind::Modest})
      for (StringRef Name : namesOf(Optional & rewritesOfKind(Kind)))
        if (Changes[Facts.Symbol].count(Name.str()))
          Facts.Rewrites.emplace_back(Name);
    Facts.Entry = entryName(Facts.Symbol);
    const PTXItem *Entry = Parsed->find(Facts.Entry);
    if (!Entry)
      continue;
    std::string Code;
    for (const PTXItem *Item : References.reachedFrom({Entry}))
      if (!Item->Body.empty())
        addCode(*Item, Facts, Code);
    Facts.Code = utohexstr(xxh3_64bits(Code));
  }
  erase_if(Kernels,
           [](const KernelFacts &Facts) { return Facts.Code.empty(); });
}

} // namespace nvptx_passes
