// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What machine code reads from its module's constant banks. NVIDIA does not
// document the encoding; it agrees with nvdisasm for sm_70 to sm_121.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CONSTANTREADS_H
#define NVPTX_PASSES_BINARY_FOLDING_CONSTANTREADS_H

#include "Arch/PTXTarget.h"
#include <vector>

namespace nvptx_passes {

/// Bank 4 is a table of addresses, a slot for each variable and for each
/// function of the driver.
constexpr uint32_t SlotBytes = 8;

struct SlotRead {
  /// The instruction that has the offset, and the first bit of it there.
  size_t At;
  unsigned Shift;
  /// Into the bank; it may be that of a slot's upper half.
  uint32_t Offset;
  /// The offset goes through a register, as ptxas has it only for a call.
  bool IsIndexed;
};

/// Every doubt counts as a read.
struct ConstantReads {
  static ConstantReads of(llvm::StringRef Code, PTXTarget Target);

  /// Of bank 3, which has the __constant__ variables.
  bool MayReadVariables = false;
  /// Slots is not the whole list.
  bool MayReadAnySlot = false;
  std::vector<SlotRead> Slots = {};
};

/// Whether a call of the driver follows the instruction \p At with no branch
/// before it, and with nothing that compares what was read there or stores it
/// in global memory. An address that is so read is taken for an argument.
bool leadsToDriverCall(llvm::StringRef Code, size_t At, PTXTarget Target);

} // namespace nvptx_passes

#endif
