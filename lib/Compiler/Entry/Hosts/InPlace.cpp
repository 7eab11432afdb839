// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Assumes that the host's back end then prints only the preamble and that
// assembly.

#include "Compiler/Entry/Hosts/InPlace.h"

#include "Binary/PTX/Tokens.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Dwarf.h"
#include "Compiler/IR/Markers.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace nvptx_passes {

void warnOfCommand(const Twine &Message) {
  WithColor::warning() << "nvptx-passes: " << Message << '\n';
}

bool isGeneratedAlready(const Module &M) {
  return M.getNamedMetadata(marker::Generated);
}

static StringRef withoutPreamble(StringRef PTX) {
  PTXTokens Tokens(PTX);
  while (!Tokens.done() && Tokens.next() != ".address_size") {
  }
  return Tokens.done() ? PTX
                       : PTX.drop_front(Tokens.peek().end() - PTX.begin());
}

static void replaceContents(Module &M, StringRef PTX) {
  eraseContents(M);
  M.getOrInsertNamedMetadata(marker::Generated);
  compat::setAssembly(M, withoutPreamble(PTX));
}

static Error generate(Module &M, const Job &J) {
  // The preamble of such PTX says so, and the emptied module's would not.
  if (emitsDwarf(M)) {
    const Plan &P = J.Passes;
    if (P.find<DedupStep>() || P.find<ShortPtrOptions>() ||
        !P.Tuning.File.empty() || !P.ReportFolder.empty())
      warnOfCommand("with debug info under LTO or before clang 22, short "
                    "pointers, deduplication, reports and tuning "
                    "files are left out; build without -g, or with "
                    "-gline-directives-only");
    return runWithoutCheck(M, J, Output::PTX, "there is debug info");
  }
  Expected<std::string> PTX = compileModule(M, J);
  if (PTX)
    replaceContents(M, *PTX);
  return PTX.takeError();
}

void generateInPlace(Module &M, const Job &J) {
  if (Error E = generate(M, J))
    M.getContext().emitError("-ptx-passes: " + toString(std::move(E)));
}

} // namespace nvptx_passes
