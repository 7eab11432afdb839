// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "Kernel.h"
#include <cassert>

// For each of a block's N keys, how many of them are equal to it.
KERNEL hashTable(const unsigned *In, const unsigned *, unsigned *Out,
                 size_t N) {
  constexpr size_t Slots = 2048;
  __shared__ unsigned Keys[Slots], Counts[Slots];
  for (size_t I = threadIdx.x; I < Slots; I += blockDim.x)
    Keys[I] = Counts[I] = 0;
  __syncthreads();
  auto SlotOf = [&](size_t I) {
    unsigned Key = In[blockIdx.x * N + I] % 1500 + 1;
    for (size_t Slot = Key * 2654435761U >> 21;; Slot = (Slot + 1) % Slots)
      if (unsigned Found = atomicCAS(&Keys[Slot], 0, Key);
          Found == 0 || Found == Key)
        return Slot;
  };
  for (size_t I = threadIdx.x; I < N; I += blockDim.x)
    atomicAdd(&Counts[SlotOf(I)], 1);
  __syncthreads();
  for (size_t I = threadIdx.x; I < N; I += blockDim.x)
    Out[blockIdx.x * N + I] = Counts[SlotOf(I)];
}

// Walks a binary tree of N nodes, leaving out the branches that a query
// rejects.
KERNEL treeTraversal(const unsigned *Queries, const unsigned *Nodes,
                     unsigned *Out, int N) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x, Stack[32], Depth = 0;
  unsigned Query = Queries[Me], Sum = 0;
  Stack[Depth++] = 1;
  while (Depth > 0) {
    int Node = Stack[--Depth];
    unsigned Bits = Nodes[Node] ^ Query;
    Sum += Bits;
    if (2 * Node >= N)
      continue;
    if (Bits % 8 < 5)
      Stack[Depth++] = 2 * Node;
    if (Bits / 8 % 8 < 5)
      Stack[Depth++] = 2 * Node + 1;
  }
  Out[Me] = Sum;
}

// Rounds of four table lookups a word, as in AES.
KERNEL cipher(const uint4 *In, const unsigned *Tables, uint4 *Out, int Rounds) {
  __shared__ unsigned T[4][256];
  for (int I = 0; I < 4; ++I)
    T[I][threadIdx.x] = Tables[I * 256 + threadIdx.x];
  __syncthreads();
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  uint4 Block = In[Me];
  unsigned State[4] = {Block.x, Block.y, Block.z, Block.w};
  for (int Round = 0; Round < Rounds; ++Round) {
    unsigned Next[4];
    for (int I = 0; I < 4; ++I)
      Next[I] = T[0][State[I] & 255] ^ T[1][State[(I + 1) % 4] >> 8 & 255] ^
                T[2][State[(I + 2) % 4] >> 16 & 255] ^
                T[3][State[(I + 3) % 4] >> 24] ^ Round;
    for (int I = 0; I < 4; ++I)
      State[I] = Next[I];
  }
  Out[Me] = {State[0], State[1], State[2], State[3]};
}

template <class T> struct Checked {
  T *Data;
  size_t Size;
  __device__ T &operator[](size_t I) const {
    assert(I < Size);
    return Data[I];
  }
};

// Each thread follows a chain of indices through a block's N values.
KERNEL boundsChecked(const unsigned *In, const unsigned *, unsigned *Out,
                     size_t N) {
  __shared__ unsigned Storage[1024];
  Checked<unsigned> Tile{Storage, N};
  Checked<const unsigned> Source{In, N * gridDim.x};
  for (size_t I = threadIdx.x; I < N; I += blockDim.x)
    Tile[I] = Source[blockIdx.x * N + I];
  __syncthreads();
  size_t At = threadIdx.x;
  unsigned Sum = 0;
  for (size_t Step = 0; Step < N / 16; ++Step) {
    Sum += Tile[At];
    At = (At + Tile[Step]) & (N - 1);
  }
  Out[blockIdx.x * blockDim.x + threadIdx.x] = Sum;
}
