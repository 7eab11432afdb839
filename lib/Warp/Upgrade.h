#ifndef NVPTX_PASSES_WARP_UPGRADE_H
#define NVPTX_PASSES_WARP_UPGRADE_H

#include "llvm/IR/Module.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace nvptx_passes {

constexpr const char *WarpPassName = "ptx-legalize-warp";

/// Gives each legacy shuffle and vote a member mask, where the target needs
/// one.
bool upgradeLegacyWarpCode(llvm::Module &M, const llvm::TargetMachine *TM);

} // namespace nvptx_passes

#endif
