// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Linked into the user's program, between its files and the CUDA runtime. A
// kernel that has moved is registered with its pool. Files register from their
// constructors, which the loader runs one at a time.

#include "Binary/Link/Tables.h"

using namespace nvptx_passes;

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
extern "C" {
void **__cudaRegisterFatBinary(const FatbinWrapper *);
void __cudaRegisterFunction(void **, const char *, char *, const char *, int,
                            void *, void *, void *, void *, int *);
void __cudaRegisterFatBinaryEnd(void **);
void __cudaUnregisterFatBinary(void **);
}

#pragma GCC visibility push(hidden)
extern "C" const LinkTables __link_once_tables;

// Files register in the order of the link, and leave in reverse, so the one
// that is wanted is next to the last.
template <class Predicate> static Borrower *findBorrower(Predicate IsWanted) {
  static uint64_t Last;
  const LinkTables &T = __link_once_tables;
  for (uint64_t Distance = 0; Distance != T.BorrowerCount; ++Distance) {
    const uint64_t Neighbours[] = {Last + Distance, Last - Distance};
    for (uint64_t Index : Neighbours)
      if (Index < T.BorrowerCount && IsWanted(T.Borrowers[Index]))
        return &T.Borrowers[Last = Index];
  }
  return nullptr;
}

static Borrower *borrowerWith(void **Handle) {
  return findBorrower(
      [&](const Borrower &File) { return Handle && File.Handle == Handle; });
}

// For a file that has other architectures than most users of the pool, or an
// image that could not be cut. Files that need the same one have one buffer.
static const void *assembleFatbin(const Loan &Pool, const Borrower &File) {
  const LinkTables &T = __link_once_tables;
  uint64_t *Fatbin = T.Buffers + Pool.Buffer;
  if (Fatbin[0])
    return Fatbin;
  // Volatile, so that it does not become a call of memcpy.
  volatile uint64_t *End = Fatbin + 2;
  for (uint32_t Index = Pool.FirstPart; Index != Pool.EndPart; ++Index) {
    auto [Offset, Size, IsBorrowers] = T.Parts[Index];
    const auto *From = static_cast<const uint64_t *>(
        IsBorrowers ? File.Fatbin : Pool.Wrapper.Fatbin);
    for (uint64_t At = Offset; At != Offset + Size; At += sizeof(uint64_t))
      *End++ = From[At / sizeof(uint64_t)];
    Fatbin[1] += Size;
  }
  // The magic number, the version, and the size of this header.
  Fatbin[0] = 0x00100001ba55ed50;
  return Fatbin;
}

static void **handleFor(void **Own, const char *Name) {
  const Borrower *File = borrowerWith(Own);
  if (!File)
    return Own;
  const LinkTables &T = __link_once_tables;
  uint64_t Hash = hashOfName(Name);
  uint32_t Low = File->FirstKernel;
  for (uint32_t High = File->EndKernel; Low != High;)
    if (uint32_t Middle = Low + (High - Low) / 2;
        T.Kernels[Middle].NameHash < Hash)
      Low = Middle + 1;
    else
      High = Middle;
  if (Low == File->EndKernel || T.Kernels[Low].NameHash != Hash)
    return Own;
  Loan &Pool = T.Loans[T.Kernels[Low].Loan];
  if (!Pool.Handle) {
    Pool.Wrapper = T.Pools[Pool.Pool];
    if (Pool.FirstPart != Pool.EndPart)
      Pool.Wrapper.Fatbin = assembleFatbin(Pool, *File);
    Pool.Handle = __cudaRegisterFatBinary(&Pool.Wrapper);
  }
  return Pool.Handle;
}

extern "C" void **__link_once_RegisterFatBinary(const FatbinWrapper *Wrapper) {
  void **Handle = __cudaRegisterFatBinary(Wrapper);
  if (Borrower *File = findBorrower([&](const Borrower &Other) {
        return Other.Fatbin == Wrapper->Fatbin;
      }))
    File->Handle = Handle;
  return Handle;
}

extern "C" void __link_once_RegisterFunction(void **Handle, const char *Stub,
                                             char *Function, const char *Name,
                                             int ThreadLimit, void *Thread,
                                             void *Block, void *BlockSize,
                                             void *GridSize, int *WarpSize) {
  __cudaRegisterFunction(handleFor(Handle, Name), Stub, Function, Name,
                         ThreadLimit, Thread, Block, BlockSize, GridSize,
                         WarpSize);
}

extern "C" void __link_once_RegisterFatBinaryEnd(void **Handle) {
  __cudaRegisterFatBinaryEnd(Handle);
  if (const Borrower *File = borrowerWith(Handle))
    for (uint32_t Index = File->FirstLoan; Index != File->EndLoan; ++Index)
      if (void **Pool = __link_once_tables.Loans[Index].Handle)
        __cudaRegisterFatBinaryEnd(Pool);
}

extern "C" void __link_once_UnregisterFatBinary(void **Handle) {
  if (Borrower *File = borrowerWith(Handle)) {
    File->Handle = nullptr;
    for (uint32_t Index = File->FirstLoan; Index != File->EndLoan; ++Index)
      if (Loan &Pool = __link_once_tables.Loans[Index]; Pool.Handle) {
        __cudaUnregisterFatBinary(Pool.Handle);
        Pool.Handle = nullptr;
      }
  }
  __cudaUnregisterFatBinary(Handle);
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
