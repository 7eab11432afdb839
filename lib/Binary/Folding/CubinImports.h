// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What each kernel of a cubin takes from the rest of it. Code gets there in two
// ways: by a relocation, or by an offset into a constant bank of the module.

#ifndef NVPTX_PASSES_BINARY_FOLDING_CUBINIMPORTS_H
#define NVPTX_PASSES_BINARY_FOLDING_CUBINIMPORTS_H

#include "Binary/Folding/ConstantReads.h"
#include "Binary/Object/Cubin.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace nvptx_passes {

struct KernelImports {
  /// Its variables and functions of the driver, in the order of their use. Code
  /// does not show which __constant__ variables it reads, so it has all or
  /// none.
  llvm::SmallSetVector<unsigned, 4> Symbols;
  /// Its MayReadAnySlot says that Symbols is not the whole list.
  ConstantReads Reads;
  /// Why it would not work in another cubin that has copies of the Symbols, or
  /// this one not without it; empty if both would.
  llvm::StringRef Tie;
};

class CubinImports {
public:
  explicit CubinImports(const Cubin &C);

  /// Whether \p Symbol is a variable in global or constant memory.
  bool isVariable(unsigned Symbol) const;
  bool isConstant(unsigned Symbol) const;
  bool isString(unsigned Variable) const;
  /// Empty if it starts as zeros.
  llvm::StringRef valueOf(unsigned Variable) const;
  /// All of \p Kernel, with the contents of each import in place of its name
  /// and its slot. Two kernels with equal descriptions do the same, in whatever
  /// cubins, given equal surroundings and no ties.
  std::string describe(unsigned Kernel) const;

  std::vector<KernelImports> Kernels;
  /// The symbols whose address is the value of a variable.
  llvm::BitVector PointedAt;
  /// Those that some code uses otherwise than as an argument for the driver.
  llvm::BitVector UsedByCode;

private:
  void readData();
  void readCode(const CubinKernel &Kernel, KernelImports &Out);
  void readRelocations();
  const std::string &digestOf(unsigned Variable) const;

  const Cubin &C;
  /// The symbol for each offset in the bank of addresses.
  llvm::DenseMap<uint64_t, unsigned> Slots;
  llvm::BitVector HoldsAddress;
  /// By their offsets.
  std::vector<unsigned> Constants;
  bool HasConstants, HasSlots;
  mutable llvm::DenseMap<unsigned, std::string> Digests;
};

/// In a pool, each table has the alignment of its section, and at least this.
/// The cubin does not say how much of the one that it had was asked for.
constexpr uint64_t TableAlignment = 16;

/// What the driver reads in \p C for all of its kernels, but for the variables.
std::string describeSurroundings(const Cubin &C);

/// The module's sections of __device__ variables, of their addresses, and of
/// __constant__ ones. cudaFuncGetAttributes reports the size of the last for
/// every kernel.
bool holdsVariables(const ElfSection &Section);
bool holdsSlots(const ElfSection &Section);
bool holdsConstants(const ElfSection &Section);

} // namespace nvptx_passes

#endif
