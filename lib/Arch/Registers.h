// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the registers of a kernel limit its launches.

#ifndef NVPTX_PASSES_ARCH_REGISTERS_H
#define NVPTX_PASSES_ARCH_REGISTERS_H

#include "Arch/PTXTarget.h"

namespace nvptx_passes {

/// The largest block of any GPU, and the most registers of any thread.
constexpr unsigned MaxBlockThreads = 1024, MaxRegisters = 255;

/// ptxas takes no lower cap.
constexpr unsigned MinRegisters = 24;

/// With no more than these, registers never limit the blocks that fit an SM.
constexpr unsigned RegistersAtFullOccupancy = 32;

/// The largest block that launches with \p Registers in each thread.
unsigned largestBlock(PTXTarget Target, unsigned Registers);

/// The most registers with which a block of \p Threads launches.
unsigned registersForBlock(PTXTarget Target, unsigned Threads);

/// How many blocks of \p Threads fit an SM, as far as its registers and threads
/// go. Some GPUs hold fewer threads than this assumes.
unsigned blocksThatFit(PTXTarget Target, unsigned Registers, unsigned Threads);

/// The most registers that take as much of an SM as \p Registers do.
unsigned registersAllocatedFor(unsigned Registers);

} // namespace nvptx_passes

#endif
