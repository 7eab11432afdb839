// Shuffles and votes inside inline assembly.

#ifndef NVPTX_PASSES_WARP_WARPASM_H
#define NVPTX_PASSES_WARP_WARPASM_H

#include "llvm/IR/Instructions.h"

namespace nvptx_passes {

/// The opcode of each instruction in \p Call, if that is inline assembly.
llvm::SmallVector<llvm::StringRef> asmOpcodes(const llvm::CallInst &Call);

bool hasLegacyWarpAsm(const llvm::CallInst &Call);

/// Whether lanes can part inside the assembly, where no mask is known.
bool asmBranches(const llvm::CallInst &Call);

/// Replaces \p Call by assembly in `.sync` form, with \p Mask as one more
/// input.
void addMemberMaskToAsm(llvm::CallInst &Call, llvm::Value *Mask);

/// Rewrites the `.sync` forms in \p Call as legacy ones; false if it has none.
bool dropMemberMaskFromAsm(llvm::CallInst &Call);

} // namespace nvptx_passes

#endif
