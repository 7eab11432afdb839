// Runs pipeline text on a module that is about to become PTX.

#ifndef NVPTX_PASSES_PIPELINE_RUNPIPELINE_H
#define NVPTX_PASSES_PIPELINE_RUNPIPELINE_H

#include "Pipeline/PassTable.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace nvptx_passes {

/// Checks \p Text, and runs nothing.
llvm::Expected<CodeGenRequest> parsePipeline(llvm::StringRef Text);

/// May leave \p M with a narrower layout than that of \p TM.
llvm::Expected<CodeGenRequest>
runPipeline(llvm::StringRef Text, llvm::Module &M, llvm::TargetMachine &TM);

} // namespace nvptx_passes

#endif
