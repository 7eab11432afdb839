// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The rewrites of ptx-repair and ptx-tune, as Rewrites.def lists them.

#ifndef NVPTX_PASSES_COMPILER_REWRITE_REWRITES_H
#define NVPTX_PASSES_COMPILER_REWRITE_REWRITES_H

#include "Compiler/Analysis/Calls/AssemblyNames.h"
#include "Compiler/Analysis/Calls/Stacks.h"
#include "Compiler/Analysis/Growth/Budget.h"
#include "Compiler/IR/StockBackEnd.h"
#include "Measure/Tuning/LaunchGuard.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/PassManager.h"
#include <bitset>

namespace nvptx_passes {

constexpr const char *RepairPassName = "ptx-repair";
constexpr const char *TunePassName = "ptx-tune";

/// Where in LLVM's pipeline a rewrite belongs. Without that pipeline, as under
/// llc, all run where their pass is named.
enum class Place {
  /// Nothing is inlined yet, so CUDA's built-ins are still calls.
  PipelineStart,
  /// Functions are inlined and simplified; loops are not yet unrolled in part.
  AfterInlining,
  /// LLVM's optimiser is done.
  BeforeCodeGen,
  /// So is ptx-tune, whose clean-up would bring the faults back.
  AfterTuning,
};

/// Bit N stands for row N.
using RewriteSet = std::bitset<128>;

constexpr unsigned MaxUnrollFactor = 32;
inline bool isUnrollFactor(unsigned Factor) {
  return llvm::isPowerOf2_32(Factor) && Factor <= MaxUnrollFactor;
}

/// What some rewrites need to be told.
struct RewriteSettings {
  /// The factor for `unroll`; 0 leaves it to that.
  unsigned Unroll = 0;
  /// For `specialize`.
  LaunchGuard Guard;
};

/// What a rewrite may know besides its function.
struct RewriteContext {
  const RewriteSettings &Choice;
  llvm::FunctionAnalysisManager &FAM;
  BackEndProbe &Probe;
  PTXTarget Target;
  /// False under opt when nothing names an SM, and a later llc may.
  bool TargetIsKnown;
  bool IsKernel;
  /// Where it does run.
  Place Now;
  /// Whether nothing outside the module can call its device functions.
  bool IsWholeProgram;
  llvm::function_ref<const AssemblyNames &()> NamedInAssembly;
  StackAnalysis &Stacks;
  GrowthBudget &Growth;
  /// A fact about the whole module, for whoever finds it out first.
  std::optional<bool> &HasUnrepairedAtomics;
  /// Functions that the present rewrite need not look at again.
  llvm::DenseSet<llvm::Function *> &Settled;
  /// Set by a rewrite that has only added or removed its own notes.
  bool OnlyKeptNotes = false;
};

/// What a rewrite of variables or signatures may know besides its module.
struct ModuleContext {
  const llvm::TargetMachine *TM;
  /// False under opt, where a later link may still supply what is missing.
  bool GeneratesCode;
  /// Its path; empty to search.
  llvm::StringRef Libdevice;
};

// Each returns whether it changed anything.
#define REWRITE(Run, ...) bool Run(llvm::Function &F, RewriteContext &Context);
#define MODULE_REWRITE(Run, ...)                                               \
  bool Run(llvm::Module &M, ModuleContext &Context);
#include "Compiler/Rewrite/Rewrites.def"

/// Keeps in registers the constant operands that ptxas would refuse. It follows
/// any tuning, so it is no row that could be turned off.
bool hideRefusedOperands(llvm::Function &F);

/// Whether \p I is an atomic of the user's own that has an order and, left as
/// it is, would lose it.
bool wouldLoseItsOrder(const llvm::Instruction &I, RewriteContext &Context);

enum class RewriteKind {
  /// Of ptx-repair: stock LLVM is wrong without it. Runs on `optnone` too.
  Repair,
  /// Of ptx-tune, and kept when a kernel has too many registers.
  Modest,
  /// Of ptx-tune, and the first to go then.
  CostsRegisters,
};

struct Rewrite {
  /// One of the two is set.
  bool (*Run)(llvm::Function &, RewriteContext &);
  bool (*RunOnModule)(llvm::Module &, ModuleContext &);
  llvm::StringLiteral Name;
  RewriteKind Kind;
  Place At;
  bool IsDefault;
  llvm::StringLiteral Summary;
};

llvm::ArrayRef<Rewrite> allRewrites();

RewriteSet rewritesWhere(llvm::function_ref<bool(const Rewrite &)> Holds);
/// Empty if no rewrite has that name.
RewriteSet rewriteNamed(llvm::StringRef Name);
RewriteSet defaultRewrites();
RewriteSet repairRewrites();
RewriteSet tuneRewrites();
RewriteSet rewritesOfKind(RewriteKind Kind);
RewriteSet rewritesAt(Place At);
/// Those of ptx-tune that belong inside LLVM's pipeline.
RewriteSet earlyRewrites();
/// Those without which the back end or ptxas refuses some modules.
RewriteSet repairsThatBuildsNeed();
/// Unrolling and aligning lead LLVM into these faults, so ptx-tune brings their
/// repairs along if there is no ptx-repair.
RewriteSet repairsThatTuningNeeds();
llvm::SmallVector<llvm::StringRef> namesOf(RewriteSet Set);

/// "ptx-tune<arrays;strides>", or "ptx-tune<none>".
std::string printRewrites(llvm::StringRef Pass, RewriteSet Set);

} // namespace nvptx_passes

#endif
