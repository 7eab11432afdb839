#ifndef NVPTX_PASSES_PIPELINE_PASSTABLE_H
#define NVPTX_PASSES_PIPELINE_PASSTABLE_H

#include "nvptx-passes/LowerUnreachable.h"
#include "nvptx-passes/Registration.h"

namespace nvptx_passes {

/// What a pipeline's text asks of the code generation that follows it.
struct CodeGenRequest {
  bool LegalizeWarp = false;
  bool NarrowPointers = false;
  std::optional<LowerUnreachableOptions> Unreachable;
  /// Generate the code of twins once, and store it once in the binary.
  bool ShareTwins = false;
  bool ShareInAnyLayout = false;
};

/// With a \p Request, the caller generates code itself, and deduplication that
/// keeps all names is left to it.
void registerPassTable(llvm::PassBuilder &PB, CodeGenRequest *Request,
                       std::function<void(llvm::Error)> OnBadParameter);

} // namespace nvptx_passes

#endif
