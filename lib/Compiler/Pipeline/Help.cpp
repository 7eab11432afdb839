// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The text of -ptx-passes=help, from the tables of passes, parameters and
// rewrites.

#include "Compiler/Pipeline/Plan.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

std::string pipelineHelp() {
  static constexpr std::array<const char *, 2> Passes[] = {
#define PASS(Name, Parse, Summary) {Name, Summary},
#include "Compiler/Pipeline/Passes.def"
  };
  static constexpr std::array<const char *, 3> Parameters[] = {
#define PARAMETER(Pass, Spelling, Summary) {Pass, Spelling, Summary},
#include "Compiler/Pipeline/Parameters.def"
  };
  std::string Text;
  for (auto [Name, Summary] : Passes) {
    StringRef Pass = Name;
    Text += formatv("{0,-27}{1}\n", Pass, Summary);
    for (auto [Owner, Spelling, Meaning] : Parameters)
      if (Pass == Owner)
        Text += formatv("  {0,-25}{1}\n", Spelling, Meaning);
    // Of the rows of one rewrite, the first has its summary.
    for (StringRef Rewrite : namesOf(Pass == RepairPassName ? repairRewrites()
                                     : Pass == TunePassName ? tuneRewrites()
                                                            : RewriteSet())) {
      const auto *Row = find_if(
          allRewrites(), [&](const auto &R) { return R.Name == Rewrite; });
      Text += formatv("    {0,-23}{1}{2}\n", Rewrite, Row->Summary,
                      Row->IsDefault ? "" : " (off unless named)");
    }
  }
  return Text;
}

} // namespace nvptx_passes
