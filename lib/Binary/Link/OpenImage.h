// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A cubin or PTX of a fatbin, as a set of kernels that can be compared and
// taken out.

#ifndef NVPTX_PASSES_BINARY_LINK_OPENIMAGE_H
#define NVPTX_PASSES_BINARY_LINK_OPENIMAGE_H

#include "Binary/Folding/AddressUses.h"
#include "Binary/Object/Fatbin.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BLAKE3.h"

namespace nvptx_passes {

using Digest = llvm::BLAKE3Result<>;

/// A kernel of the image, and the names that it is to have, its own first.
using KernelNames = llvm::SmallVector<llvm::StringRef, 1>;

class OpenImage {
public:
  struct KernelInfo {
    size_t Index;
    /// Why it would not work in another image with copies of its Variables.
    llvm::StringRef Tie;
    /// About what it adds to the expanded image, and how much of that is code
    /// that a twin could share.
    uint64_t Bytes, CodeBytes;
    /// In the order of their use.
    llvm::SmallVector<llvm::StringRef, 0> Variables;
    bool MayUseAnyVariable;
  };
  struct VariableInfo {
    /// 0 if it is not known.
    uint64_t Size;
    bool HasValue, IsString;
    /// Of machine code, Read is likely and not certain.
    AddressUse Use;
  };

  /// Expands \p Packed, a cubin or PTX, whose bytes must outlive the result.
  static llvm::Expected<std::unique_ptr<OpenImage>>
  open(const FatbinImage &Packed);
  virtual ~OpenImage() = default;

  /// Equal for two kernels, in whatever images, only if one can stand for the
  /// other, given that neither has a tie.
  Digest digestOf(llvm::StringRef Kernel) const;
  /// In PTX, only those that a kernel uses.
  virtual llvm::StringMap<VariableInfo> variables() const = 0;
  /// The contents without the kernels \p Names, and without the \p Literals
  /// that only those use.
  virtual llvm::Expected<std::string>
  without(const llvm::StringSet<> &Names,
          const llvm::StringSet<> &Literals) const = 0;
  /// Contents with these kernels and the variables that they use.
  virtual llvm::Expected<std::string>
  withOnly(llvm::ArrayRef<KernelNames> Wanted) const = 0;

  llvm::StringRef Contents;
  llvm::MapVector<llvm::StringRef, KernelInfo> Kernels;
  /// Why the image must stay as it is; empty if kernels can be taken out.
  std::string WhyFixed;
  /// The SM that its PTX is or was written for; 0 if that is not known.
  unsigned VirtualSM = 0;
  /// See CubinNeeds. Digests do not depend on it.
  unsigned InstructionClass = 0;
  /// The memory that loading it reserves for variables.
  uint64_t VariableBytes = 0;

protected:
  virtual llvm::Error read() = 0;
  virtual std::string describe(size_t Index) const = 0;

  std::string Surroundings;

private:
  llvm::SmallVector<uint8_t, 0> Buffer;
};

/// \p E, if it is a failure, with the place of \p Image before its message.
llvm::Error withinImage(const FatbinImage &Image, llvm::Error E);

} // namespace nvptx_passes

#endif
