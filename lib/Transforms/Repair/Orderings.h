// Whether the stock back end keeps what an atomic asks for.

#ifndef NVPTX_PASSES_TRANSFORMS_REPAIR_ORDERINGS_H
#define NVPTX_PASSES_TRANSFORMS_REPAIR_ORDERINGS_H

#include "Transforms/Rewrites.h"

namespace nvptx_passes {

/// Whether \p I is an atomic of the user's own that has an order and, left as
/// it is, would lose it.
bool wouldLoseItsOrder(const llvm::Instruction &I, RewriteContext &Context);

} // namespace nvptx_passes

#endif
