// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The figures are those of CUDA's occupancy calculator: a thread gets registers
// in eights, and a block's warps are spread over four equal register files.

#include "Arch/Registers.h"

#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace llvm;

namespace nvptx_passes {

static constexpr unsigned Granule = 8, WarpSize = 32, Files = 4;

static unsigned registersOfLaneInFile(PTXTarget Target) {
  bool IsSmallTegra = Target.SM == 32 || Target.SM == 53 || Target.SM == 62;
  return (IsSmallTegra ? 32768 : 65536) / Files / WarpSize;
}

unsigned largestBlock(PTXTarget Target, unsigned Registers) {
  unsigned WarpsInFile =
      registersOfLaneInFile(Target) / alignTo(std::max(Registers, 1U), Granule);
  return std::min(MaxBlockThreads, WarpsInFile * Files * WarpSize);
}

unsigned registersForBlock(PTXTarget Target, unsigned Threads) {
  unsigned WarpsInFile = divideCeil(std::max(Threads, 1U), Files * WarpSize);
  return std::min<unsigned>(
      MaxRegisters,
      alignDown(registersOfLaneInFile(Target) / WarpsInFile, Granule));
}

unsigned blocksThatFit(PTXTarget Target, unsigned Registers, unsigned Threads) {
  constexpr unsigned MostWarps = 64, MostBlocks = 32;
  unsigned Warps = Files * (registersOfLaneInFile(Target) /
                            alignTo(std::max(Registers, 1U), Granule));
  return std::min(MostBlocks, std::min(Warps, MostWarps) /
                                  divideCeil(std::max(Threads, 1U), WarpSize));
}

unsigned registersAllocatedFor(unsigned Registers) {
  return std::min<unsigned>(MaxRegisters, alignTo(Registers, Granule));
}

} // namespace nvptx_passes
