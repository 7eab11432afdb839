// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What stock LLVM 22 gets wrong, and what the plugin must not make wrong.

#include "Check.h"

// An alias declaration would drop the alignment.
typedef int Row __attribute__((vector_size(256), aligned(4)));

__global__ void shiftUp(int *Words) {
  Row Whole = *reinterpret_cast<Row *>(Words);
  *reinterpret_cast<Row *>(Words + 3) = Whole;
}

__global__ void moveAndClear(int *From, int *To) {
  Row Whole = *reinterpret_cast<Row *>(From);
  From[5] = -1;
  *reinterpret_cast<Row *>(To) = Whole;
}

__global__ void moveOutOfShared(int *To, int Count) {
  __shared__ int Tile[64];
  Tile[threadIdx.x] = int(threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0)
    __builtin_memmove(To, Tile, Count * sizeof(int));
}

__global__ void rotateBuffers(int *Out, int Rounds) {
  __shared__ int A[32], B[32], C[32], D[32];
  for (int Round = 0; Round < Rounds; ++Round) {
    int *Buffer;
    switch (Round % 4) {
    case 0:
      Buffer = A;
      break;
    case 1:
      Buffer = B;
      break;
    case 2:
      Buffer = C;
      break;
    default:
      Buffer = D;
    }
    Buffer[threadIdx.x] = Round;
  }
  int *Listed[] = {D, C, B, A};
  Out[threadIdx.x] = Listed[threadIdx.x % 4][threadIdx.x];
}

__global__ void extremes(unsigned *Narrow, unsigned long long *Wide) {
  atomicMax_block(Narrow, threadIdx.x << 27);
  atomicMin_system(Narrow + 1, threadIdx.x << 27 | 1);
  atomicMax_system(Wide, (unsigned long long)threadIdx.x << 59);
  atomicMin_block(Wide + 1, (unsigned long long)threadIdx.x << 59 | 1);
}

// Odd blocks publish a message for each thread of the block before them. Each
// word has a sector of its own, so that a missing fence shows.
constexpr int Pairs = 48, Threads = 256, Messages = 24, Words = 8;
constexpr size_t Slots = size_t(Pairs) * Threads * Messages;

template <bool SwapsFirst>
__global__ void passMessages(int *Data, int *Ready, int *Counts, int Tag) {
  __shared__ int Unrelated;
  int Patience = 20000;
  for (int Message = 0; Message != Messages; ++Message) {
    size_t Slot = (Message * Pairs + blockIdx.x / 2) * Threads + threadIdx.x;
    if (blockIdx.x % 2) {
      for (int Word = 0; Word != Words; ++Word)
        Data[(Word * Slots + Slot) * 8] = Tag;
      if (SwapsFirst)
        atomicCAS(&Unrelated, 0, 1);
      __atomic_fetch_add(Ready + Slot, 1, __ATOMIC_RELEASE);
      continue;
    }
    bool Arrived = false;
    while (!Arrived && Patience-- > 0)
      Arrived = __atomic_load_n(Ready + Slot, __ATOMIC_ACQUIRE) == Tag;
    if (Arrived)
      atomicAdd(Counts + (Data[((Words - 1) * Slots + Slot) * 8] != Tag), 1);
  }
}

template <bool SwapsFirst> static void checkMessages() {
  DeviceArray<int> Data(8 * Words * Slots), Ready(Slots), Counts(2);
  for (int Tag = 1; Tag != 20; ++Tag)
    passMessages<SwapsFirst>
        <<<2 * Pairs, Threads>>>(Data.Data, Ready.Data, Counts.Data, Tag);
  std::vector<int> FreshAndStale = Counts.read();
  CHECK(FreshAndStale[0] > 0 && FreshAndStale[1] == 0);
}

int main() {
  std::vector<int> Values = randomValues<int>(67, 1000);
  DeviceArray<int> Shifted(Values), From(Values), To(64), Last(32);
  shiftUp<<<1, 1>>>(Shifted.Data);
  CHECK(holds(Shifted, [&](int I) { return Values[I < 3 ? I : I - 3]; }));
  moveAndClear<<<1, 1>>>(From.Data, To.Data);
  CHECK(holds(To, [&](int I) { return Values[I]; }));
  moveOutOfShared<<<1, 64>>>(To.Data, 64);
  CHECK(holds(To, [](int I) { return I; }));

  rotateBuffers<<<1, 32>>>(Last.Data, 8);
  CHECK(holds(Last, [](int I) { return 7 - I % 4; }));

  DeviceArray<unsigned> Narrow(std::vector<unsigned>{0, ~0U});
  DeviceArray<unsigned long long> Wide(
      std::vector<unsigned long long>{0, ~0ULL});
  extremes<<<1, 32>>>(Narrow.Data, Wide.Data);
  CHECK(Narrow.read() == std::vector<unsigned>{31U << 27, 1});
  CHECK(Wide.read() == std::vector<unsigned long long>{31ULL << 59, 1});

  checkMessages<false>();
  checkMessages<true>();
}
