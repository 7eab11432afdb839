// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Copies, read-only loads, callees and scoped atomics, each against the CPU.

#include "Check.h"

#include <cstring>
#include <cuda_fp16.h>

#define BOTH __host__ __device__
#define OUT_OF_LINE __attribute__((noinline))

constexpr int Threads = 64, RowWords = 1024;

/// Gives each thread a row of its own, and runs the same on the CPU.
template <class Step> __global__ void onRows(unsigned *Rows, Step Each) {
  Each(Rows + threadIdx.x * RowWords, threadIdx.x);
}

template <class Step> void compare(const char *Name, Step Each) {
  std::vector<unsigned> Host = randomValues<unsigned>(Threads * RowWords, ~0U);
  DeviceArray<unsigned> Rows(Host);
  onRows<<<1, Threads>>>(Rows.Data, Each);
  for (unsigned T = 0; T != Threads; ++T)
    Each(Host.data() + T * RowWords, T);
  check(holds(Rows, [&](int I) { return Host[I]; }), Name, __FILE__, __LINE__);
}

template <int Align> BOTH char *unit(unsigned *Row, unsigned Index) {
  return static_cast<char *>(__builtin_assume_aligned(
      reinterpret_cast<char *>(Row) + Index * Align, Align));
}

// A length of 0 stands for one that is known only at run time.
template <int Align, int Bytes> struct Copies {
  BOTH void operator()(unsigned *Row, unsigned T) const {
    size_t Length = Bytes ? Bytes : T * 7;
    __builtin_memmove(unit<Align>(Row, T % 5), unit<Align>(Row, T % 3), Length);
    __builtin_memcpy(unit<Align>(Row + 400, T % 2), unit<Align>(Row, 1),
                     Length);
    __builtin_memset(unit<Align>(Row + 700, T % 4), int(T * 5), Length);
  }
};

template <int Align, int... Bytes> void compareCopies() {
  (compare("copies", Copies<Align, Bytes>()), ...);
}

struct Plan {
  unsigned Gain[50], Shift;
};

BOTH OUT_OF_LINE unsigned gainOf(Plan P, unsigned I) {
  return P.Gain[I % 50] + P.Shift;
}

BOTH OUT_OF_LINE unsigned clearThenRead(Plan P, Plan *Same, unsigned I) {
  Same->Gain[I % 50] = 0;
  return P.Gain[I % 50];
}

struct Temporaries {
  BOTH void operator()(unsigned *Row, unsigned T) const {
    auto *Plans = reinterpret_cast<Plan *>(Row);
    Plan Read = Plans[0];
    unsigned First = Read.Gain[T % 50];
    Plan Old = Plans[1];
    Plans[T % 2].Gain[T % 50] = First;
    Row[900] = Old.Gain[T % 50];
    Plan Swapped = Plans[2];
    Plans[2] = Plans[3];
    Plans[3] = Swapped;
    Plan Own = Plans[4];
    Own.Gain[T % 7] = T;
    Row[901] = gainOf(Own, T) + gainOf(Given, T);
    Row[902] = clearThenRead(Own, &Own, T);
    Plans[5] = Own;
  }
  Plan Given;
};

struct ChangesItself {
  BOTH void operator()(unsigned *Row, unsigned T) {
    unsigned Before = Given.Gain[T % 50];
    Given.Gain[T % 50] = Row[0];
    Row[1] = Given.Gain[Row[2] % 2 ? T % 50 : 49 - T % 50] + Given.Shift;
    Given.Gain[T % 50] = Before;
  }
  Plan Given;
};

struct Selections {
  BOTH void operator()(unsigned *Row, unsigned T) const {
    auto *Quads = reinterpret_cast<uint4 *>(Row);
    uint4 Zero = {0, 0, 0, T}, A = Quads[1], B = Quads[2];
    Quads[0] = T % 3 ? Quads[T] : Zero;
    ++A.x;
    --B.y;
    Quads[3] = A.w > B.w ? A : T % 2 ? B : Zero;
    uint4 *Picked = &A;
    if (T % 5 == 0) {
      Picked = Quads + 4;
      Row[99] = 1;
    }
    Picked->z += Picked->x;
    Row[100] = Picked->z ^ A.z;
  }
};

struct Ranked {
  float Rank;
  unsigned Index, Extra;
};

BOTH inline const Ranked *least(const Ranked *A, const Ranked *B) {
  if (A->Rank != B->Rank)
    return A->Rank < B->Rank ? A : B;
  return B->Index < A->Index ? B : A;
}

struct Minima {
  BOTH void operator()(unsigned *Row, unsigned T) const {
    auto At = [&](int I) { return Ranked{float(Row[I] % 3), Row[I + 1], T}; };
    Ranked A = At(0), B = At(2), C = At(4);
    const Ranked &Best = *least(least(&A, &B), &C);
    B.Extra = Row[6];
    *reinterpret_cast<Ranked *>(Row + 10) = Best;
    Row[20] = least(&B, &C)->Extra;
  }
};

/// The file launches it only with one size of block, as far as its source
/// shows.
__global__ void wraps(unsigned *Words, unsigned Modulus) {
  __shared__ unsigned char Odd[3];
  __shared__ unsigned short Halves[8 * Threads];
  unsigned T = threadIdx.x;
  Odd[T % 3] = 1;
  *reinterpret_cast<uint4 *>(&Halves[8 * T]) = {0, 0, 0, T % Modulus};
  __syncthreads();
  Words[T] = Halves[8 * ((T + 1) % blockDim.x) + 6] + Odd[Modulus % 3];
}

__global__ void sums(const unsigned *In, unsigned *Out, int Count, bool Odd) {
  unsigned Sum = 0;
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Sum += Odd ? In[I] ^ Sum : In[Odd ? 0 : Count - 1 - I];
  Out[threadIdx.x] = Sum;
}

// The lanes of a warp end in different rounds of the unrolled loop.
void checkSums(int Count, bool Odd) {
  std::vector<unsigned> Host = randomValues<unsigned>(Count, ~0U);
  DeviceArray<unsigned> In(Host), Out(Threads);
  sums<<<1, Threads>>>(In.Data, Out.Data, Count, Odd);
  CHECK(holds(Out, [&](int T) {
    unsigned Sum = 0;
    for (int I = T; I < Count; I += Threads)
      Sum += Odd ? Host[I] ^ Sum : Host[Count - 1 - I];
    return Sum;
  }));
}

void checkLaunches() {
  DeviceArray<unsigned> Words(Threads);
  wraps<<<1, Threads>>>(Words.Data, 7);
  CHECK(holds(Words, [](int T) { return (T + 1) % Threads % 7 + 1; }));
  void (*volatile Hidden)(unsigned *, unsigned) = wraps;
  Hidden<<<1, Threads>>>(Words.Data, 5);
  CHECK(holds(Words, [](int T) { return (T + 1) % Threads % 5 + 1; }));
  Hidden<<<1, 8>>>(Words.Data, 7);
  CHECK(Words.read()[6] == 1 && Words.read()[7] == 1);
}

struct alignas(16) Mixed {
  unsigned char A, B;
  unsigned short C;
  unsigned D;
  unsigned long long E;
};

struct Fields {
  BOTH void operator()(unsigned *Row, unsigned T) const {
    Mixed M = reinterpret_cast<Mixed *>(Row)[T % 2];
    ++M.A;
    M.C *= 3;
    M.E += M.B;
    reinterpret_cast<Mixed *>(Row)[2] = M;
    auto *Pixels = reinterpret_cast<uchar4 *>(Row + 100);
    uchar4 Pixel = Pixels[T];
    Pixel.x = 255 - Pixel.y;
    Pixel.z += Pixel.w;
    Pixels[T] = Pixel;
    uint4 Quad = reinterpret_cast<uint4 *>(Row + 200)[T];
    if (Quad.x % 2)
      Row[900] = Quad.y + Quad.z * Quad.w;
  }
};

BOTH inline void addTo(const unsigned *__restrict__ In,
                       unsigned *__restrict__ Out) {
  for (int I = 0; I != 4; ++I)
    Out[I] += In[I];
}

// Each round reads what the one before wrote.
struct InTurns {
  BOTH void operator()(unsigned *Row, unsigned T) const {
    for (unsigned Round = 0; Round != T; ++Round)
      addTo(Row + Round * 4, Row + Round * 4 + 4);
  }
};

__constant__ unsigned Table[4] = {1, 2, 3, 4};

__device__ OUT_OF_LINE unsigned sum(const unsigned *Four) {
  return Four[0] + Four[1] + Four[2] + Four[3];
}

__device__ OUT_OF_LINE unsigned *bump(unsigned *Counter) {
  atomicAdd_block(Counter, 2);
  return Counter + 1;
}

__global__ void callees(const unsigned *__restrict__ In, unsigned *Out) {
  __shared__ unsigned Tile[4];
  unsigned T = threadIdx.x, Own[4] = {T, T, T, T};
  if (T < 4)
    Tile[T] = 0;
  __syncthreads();
  atomicAdd(bump(Tile), 1);
  atomicAdd(bump(Out + Threads), 1);
  __syncthreads();
  Out[T] = sum(In + T) + sum(Tile) + sum(Own) + sum(Table);
}

template <bool StoresShared>
__global__ void throughMemory(unsigned **Slots, unsigned *Out) {
  __shared__ unsigned Tile[Threads];
  unsigned T = threadIdx.x;
  Tile[T] = T;
  Slots[T] = StoresShared && T % 2 ? Tile + T : Out + T;
  Out[T] = T;
  __syncthreads();
  Out[Threads + T] = *Slots[T ^ 1] + Tile[T];
}

__global__ void scoped(int *Words, double *Total, __half2 *Halves) {
  __shared__ int Own[3];
  int T = threadIdx.x;
  if (T < 3)
    Own[T] = 0;
  __syncthreads();
  atomicMin_block(Own, -T);
  atomicInc_block(reinterpret_cast<unsigned *>(Own + 1), 9);
  atomicCAS_block(Own + 2, 0, 5);
  atomicMax_system(reinterpret_cast<unsigned *>(Words + 3), unsigned(-T));
  atomicXor_block(Words + 4, T + 1);
  atomicAdd_system(Total, 0.5);
  atomicAdd(Halves, __floats2half2_rn(1, 2));
  __syncthreads();
  if (T < 3)
    Words[T] = Own[T];
}

int main() {
  compareCopies<1, 0, 7, 130>();
  compareCopies<2, 0, 31, 301>();
  compareCopies<4, 0, 12, 127, 256, 1030>();
  compareCopies<8, 0, 24, 520>();
  compareCopies<16, 0, 16, 31, 128, 256, 1055>();
  Plan Given;
  std::memcpy(&Given, randomValues<unsigned>(51, ~0U, 2).data(), sizeof Given);
  compare("temporaries", Temporaries{Given});
  compare("parameters", ChangesItself{Given});
  compare("selections", Selections());
  compare("minima", Minima());
  checkLaunches();
  for (int Count = 1; Count < 20 * Threads; Count += 37)
    checkSums(Count, Count % 2);
  compare("fields", Fields());
  compare("in turns", InTurns());

  DeviceArray<unsigned> Ones(std::vector<unsigned>(Threads + 3, 1)),
      Sums(Threads + 2);
  callees<<<1, Threads>>>(Ones.Data, Sums.Data);
  CHECK(holds(Sums, [](int T) {
    return T < Threads ? 4 + 3 * Threads + 4 * T + 10
                       : (Threads + 2 - T) * Threads;
  }));

  for (auto *Kernel : {throughMemory<false>, throughMemory<true>}) {
    DeviceArray<unsigned *> Slots(Threads);
    DeviceArray<unsigned> Out(2 * Threads);
    Kernel<<<1, Threads>>>(Slots.Data, Out.Data);
    CHECK(holds(Out, [](int I) {
      return I < Threads ? I : I - Threads + ((I - Threads) ^ 1);
    }));
  }

  DeviceArray<int> Words(5);
  DeviceArray<double> Total(1);
  DeviceArray<__half2> Halves(1);
  scoped<<<1, Threads>>>(Words.Data, Total.Data, Halves.Data);
  CHECK(Words.read() ==
        std::vector<int>{1 - Threads, Threads % 10, 5, -1, Threads});
  CHECK(Total.read()[0] * 2 == Threads);
  CHECK(__half2float(Halves.read()[0].y) == 2 * Threads);
}
