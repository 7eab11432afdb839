// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The GPU that code is compiled for, and what follows from it. No other file
// compares SM or PTX versions.

#ifndef NVPTX_PASSES_ARCH_PTXTARGET_H
#define NVPTX_PASSES_ARCH_PTXTARGET_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace nvptx_passes {

struct PTXTarget {
  unsigned SM = 0;  ///< 90 for sm_90 and sm_90a.
  unsigned PTX = 0; ///< 83 for PTX 8.3.
  char Suffix = 0;  ///< 'a' for sm_90a, 'f' for sm_100f; 0 if there is none.

  /// \p CPU is "sm_90a" or the like; SM is 0 if it is not. A \p PTX of 0 stands
  /// for the first that has that GPU.
  static PTXTarget named(llvm::StringRef CPU, unsigned PTX = 0);
  /// The version that \p Features, such as "+ptx83", enables; or 0.
  static unsigned ptxIn(llvm::StringRef Features);

  /// Whether the PTX version in \p Features, if any, has the GPU \p CPU.
  static bool isPossible(llvm::StringRef CPU, llvm::StringRef Features);

  /// Whether this has all that \p Minimum has. What a suffix adds, later GPUs
  /// do not inherit: 'a' holds for one SM, and 'f' for its family.
  bool meets(PTXTarget Minimum) const;

  /// From Volta on, the lanes of a warp no longer run in lockstep.
  bool schedulesThreadsIndependently() const { return SM >= 70; }
  /// The ptxas of CUDA 12.3 is the first to end a block at `trap`.
  bool trapEndsBlock() const { return PTX >= 83; }
  /// Old ptxas can make a barrier divergent however a dead end is closed.
  bool hasNoSafeUnreachable() const { return SM < 70 && PTX <= 74; }
  bool hasAtomicScopes() const { return meets({60, 50}); }
  bool hasAtomicOrders() const { return meets({70, 60}); }
  bool hasClusters() const { return meets({90, 78}); }
  /// In bytes.
  unsigned widestAtomic() const { return meets({90, 83}) ? 16 : 8; }
  bool hasHalfAtomics() const { return meets({70, 63}); }
  bool hasHalfArithmetic() const { return meets({53, 42}); }
  bool hasBFloatFMA() const { return meets({80, 70}); }
  /// Also its comparisons, and conversions from integers.
  bool hasBFloatArithmetic() const { return meets({90, 78}); }
  bool hasNoReturnDirective() const { return meets({30, 64}); }
  bool hasSyncWarpForms() const { return meets({30, 60}); }
  bool hasApproximateTanh() const { return meets({75, 70}); }
  /// Kepler had all SIMD video instructions in hardware; from Volta on, ptxas
  /// takes their operands apart.
  bool emulatesVideoInstructions() const { return SM >= 70; }
  /// Whether add, min and max take two 16-bit integers at once.
  bool hasPackedHalfWords() const { return meets({90, 80}); }

  /// From Volta on, each machine instruction takes 16 bytes.
  bool hasWideInstructions() const { return SM >= 70; }
  /// From Blackwell on, only two instructions read the constant banks.
  bool loadsAllConstants() const { return SM >= 100; }
  /// Whether the tests compare its rewritten cubins with those of ptxas.
  bool hasVerifiedCubins() const {
    return (SM >= 50 && SM <= 90) || SM == 100 || SM == 101 || SM == 103 ||
           SM == 110 || SM == 120 || SM == 121;
  }

  /// "sm_90a with PTX 8.3".
  std::string str() const;
};

/// The name \p CPU with \p Suffix in place of its own, unless that is empty.
std::string withSuffix(llvm::StringRef CPU, llvm::StringRef Suffix);

/// The newest PTX version that both CUDA \p Version (129 for 12.9) and LLVM 22
/// know.
unsigned newestPTXOfCUDA(unsigned Version);

/// The oldest targets that have these instructions.
constexpr PTXTarget NeedsShuffle{30, 32};
constexpr PTXTarget NeedsActiveMask{30, 62};
constexpr PTXTarget NeedsMatch{70, 60};
constexpr PTXTarget NeedsRedux{80, 70};
constexpr PTXTarget NeedsElect{90, 80};
constexpr PTXTarget NeedsFloatRedux{100, 86, 'a'};
constexpr PTXTarget NeedsFloatReduxInFamily{100, 88, 'f'};

} // namespace nvptx_passes

#endif
