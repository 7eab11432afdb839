// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The record is a node !{"bitcode", "pipeline", "options"}, with one letter for
// each option that is on. It never leaves the process.

#include "Transforms/Origin.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral RecordName = "nvptx-passes.origin";

// Those that clang's flags set.
static constexpr std::pair<char, bool PipelineTuningOptions::*> Switches[] = {
    {'u', &PipelineTuningOptions::LoopUnrolling},
    {'i', &PipelineTuningOptions::LoopInterleaving},
    {'v', &PipelineTuningOptions::LoopVectorization},
    {'s', &PipelineTuningOptions::SLPVectorization},
    {'m', &PipelineTuningOptions::MergeFunctions},
    {'p', &PipelineTuningOptions::CallGraphProfile}};

void recordOrigin(Module &M, OptimizationLevel Level,
                  const PipelineTuningOptions &Options, bool IsWholeProgram) {
  std::string Bitcode, Letters = IsWholeProgram ? "w" : "";
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
  for (auto [Letter, Switch] : Switches)
    if (Options.*Switch)
      Letters += Letter;
  std::string Pipeline =
      "default<O" + std::to_string(Level.getSpeedupLevel()) + ">";
  LLVMContext &Ctx = M.getContext();
  M.getOrInsertNamedMetadata(RecordName)
      ->addOperand(MDNode::get(Ctx, {MDString::get(Ctx, Bitcode),
                                     MDString::get(Ctx, Pipeline),
                                     MDString::get(Ctx, Letters)}));
}

bool isTunedInPipeline(const Module &M) {
  return M.getNamedMetadata(RecordName) != nullptr;
}

std::optional<Origin> takeOrigin(Module &M) {
  NamedMDNode *Record = M.getNamedMetadata(RecordName);
  if (!Record || Record->getNumOperands() == 0)
    return std::nullopt;
  SmallVector<StringRef, 3> Fields;
  for (const MDOperand &Field : Record->getOperand(0)->operands())
    if (auto *Text = dyn_cast_or_null<MDString>(Field))
      Fields.push_back(Text->getString());
  Record->clearOperands();
  if (Fields.size() != 3)
    return std::nullopt;
  Origin Result{Fields[0].str(), Fields[1].str(), PipelineTuningOptions(),
                Fields[2].contains('w')};
  for (auto [Letter, Switch] : Switches)
    Result.Options.*Switch = Fields[2].contains(Letter);
  return Result;
}

} // namespace nvptx_passes
