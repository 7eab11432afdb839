// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a build is to do, as a plain value: which passes run, in what order, and
// what differs for single kernels. Parsing one has no other effect.

#ifndef NVPTX_PASSES_COMPILER_PIPELINE_PLAN_H
#define NVPTX_PASSES_COMPILER_PIPELINE_PLAN_H

#include "Compiler/Bounds/KernelBounds.h"
#include "Compiler/Rewrite/KernelChoices.h"
#include "nvptx-passes/DedupKernels.h"
#include "nvptx-passes/LowerUnreachable.h"
#include "nvptx-passes/ShortPtr.h"
#include <variant>

namespace nvptx_passes {

/// Pipeline text that names LLVM's own passes.
struct LLVMStep {
  std::string Text;
};
struct WarpStep {};
struct DedupStep {
  DedupKernelsOptions Options;
  bool AnyLayout = false;
};
/// ptx-repair or ptx-tune.
struct RewriteStep {
  bool Repairs;
  RewriteSet Chosen;
};
using Step = std::variant<LLVMStep, WarpStep, DedupStep, RewriteStep,
                          ShortPtrOptions, LowerUnreachableOptions>;

/// How one kernel, with all that it calls, differs from the steps.
struct KernelChoice : RewriteChoice, KernelBounds {
  /// It keeps 64-bit pointers.
  bool Wide = false;
  /// Otherwise, the spaces to narrow in place of those of the step.
  std::optional<ShortPtrOptions> Spaces;
  /// It gets copies of the functions that it shares with other kernels, so that
  /// those keep the rewrites that it does without.
  bool OwnCallees = false;
  /// A file that lacks the kernel gives no warning.
  bool IsOptional = false;

  /// From parameters of ptx-kernel, other than the name.
  static llvm::Expected<KernelChoice> parse(llvm::StringRef Text);
  /// Each parameter with a semicolon before it.
  std::string str() const;
};

struct TuningOptions {
  /// Read only when a module is compiled.
  std::string File;
  /// Means nothing here. It shows a compiler cache that the file has changed.
  std::string Stamp;
};

struct LaunchOptions {
  /// The user's promise that no block is larger; 0 for none.
  unsigned MaxBlock = 0;
  /// A path, "none", or empty to search.
  std::string Ptxas;
  std::vector<std::string> PtxasFlags;
};

/// Whether the pipeline ends in code generation, or writes IR.
enum class Output { PTX, IR };

struct Plan {
  std::vector<Step> Steps;
  /// By the names that the user has given, until withKernelSymbols.
  std::map<std::string, KernelChoice, std::less<>> Kernels;
  LaunchOptions Launch;
  TuningOptions Tuning;
  /// For `math-library`; empty to search.
  std::string Libdevice;
  /// If set, a report of the final code is written there.
  std::string ReportFolder;
  /// Only this many of the steps that change a kernel are to run.
  std::optional<unsigned> BisectLimit;

  /// LLVM's passes in \p Text are checked only when they are run.
  static llvm::Expected<Plan> parse(llvm::StringRef Text, Output For);
  /// Parses to an equal plan.
  std::string str() const;

  /// The first step of a kind, or null.
  template <class Kind> const Kind *find() const {
    for (const Step &S : Steps)
      if (auto *Found = std::get_if<Kind>(&S))
        return Found;
    return nullptr;
  }
  template <class Kind> void erase() {
    llvm::erase_if(
        Steps, [](const Step &S) { return std::holds_alternative<Kind>(S); });
  }

  /// All that the steps run.
  RewriteSet rewrites() const;
  /// Those, and all that single kernels ask for.
  RewriteSet rewritesOfAnyKernel() const;
  /// Those that ptx-tune brings along if there is no ptx-repair.
  RewriteSet impliedRepairs() const;
  /// Whether twins lose their names.
  bool folds() const;
  /// Whether twins get one code generation, and one copy in the binary.
  bool sharesTwins() const;
  bool sharesInAnyLayout() const;
};

/// Whether \p Text is one of our passes, or is spelt like one.
bool namesOurPass(llvm::StringRef Text);

/// The passes, their parameters and the rewrites, a line each.
std::string pipelineHelp();

} // namespace nvptx_passes

#endif
