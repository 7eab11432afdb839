// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What link-once tells the code that it adds to a program. That code includes
// this header, and uses no library.

#ifndef NVPTX_PASSES_BINARY_LINK_TABLES_H
#define NVPTX_PASSES_BINARY_LINK_TABLES_H

#include <cstdint>

namespace nvptx_passes {

struct FatbinWrapper {
  uint32_t Magic, Version;
  const void *Fatbin, *Unused;
};

/// A file from whose fatbin kernels have moved to pools.
struct Borrower {
  /// Null if the linker did not take the file.
  const void *Fatbin;
  uint32_t FirstKernel, EndKernel, FirstLoan, EndLoan;
  void **Handle;
};

/// A borrower's are sorted by their hash, which none of its others has.
struct BorrowedKernel {
  uint64_t NameHash;
  uint64_t Loan;
};

/// An image, in the bytes of a pool or in the borrower's own fatbin. Its offset
/// and size are multiples of 8.
struct ImagePart {
  uint64_t Offset, Size;
  uint64_t IsBorrowers;
};

/// A pool, registered anew for each borrower, so that what is set for a kernel
/// of one file still does not reach another's.
struct Loan {
  uint64_t Pool;
  /// If there are any, a fatbin is made of these, at that word of the Buffers.
  uint32_t FirstPart, EndPart;
  uint64_t Buffer;
  FatbinWrapper Wrapper;
  void **Handle;
};

struct LinkTables {
  uint64_t BorrowerCount;
  Borrower *Borrowers;
  const BorrowedKernel *Kernels;
  Loan *Loans;
  const ImagePart *Parts;
  uint64_t *Buffers;
  const FatbinWrapper *Pools;
};

/// FNV-1a.
inline uint64_t hashOfName(const char *Name) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (; *Name; ++Name)
    Hash = (Hash ^ uint8_t(*Name)) * 0x100000001b3;
  return Hash;
}

} // namespace nvptx_passes

#endif
