// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A generic pointer has a space if all the objects that it comes from do.

#include "Analysis/AddressSpaces.h"

#include "IR/Compat.h"
#include "IR/DeviceModule.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptx_passes {

unsigned provenSpaceOf(const Value *Pointer, bool InKernel) {
  if (unsigned Declared = Pointer->getType()->getPointerAddressSpace())
    return Declared;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/32);
  auto SpaceOf = [&](const Value *Object) -> unsigned {
    if (isa<AllocaInst>(Object))
      return LocalSpace;
    // The back end assumes the same of a CUDA kernel's parameters.
    if (auto *Param = dyn_cast<Argument>(Object);
        Param && InKernel && !Param->hasByValAttr() &&
        Param->getType()->getPointerAddressSpace() == GenericSpace &&
        compat::tripleOf(*Param->getParent()->getParent()).getOS() ==
            Triple::CUDA)
      return GlobalSpace;
    return Object->getType()->getPointerAddressSpace();
  };
  return !Objects.empty() && all_equal(map_range(Objects, SpaceOf))
             ? SpaceOf(Objects[0])
             : GenericSpace;
}

} // namespace nvptx_passes
