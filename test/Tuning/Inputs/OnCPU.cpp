// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compares kernels that were compiled for the CPU from device IR with their
// source, for each launch.

#include <cstdio>

struct Triple {
  unsigned x, y, z; // NOLINT(readability-identifier-naming)
};
// NOLINTNEXTLINE(readability-identifier-naming)
static Triple threadIdx, blockIdx, blockDim, gridDim;

#define AXIS(Register, Source, Axis)                                           \
  extern "C" unsigned read##Register##Axis() { return (Source).Axis; }
#define REGISTER(Name, Source)                                                 \
  AXIS(Name, Source, x) AXIS(Name, Source, y) AXIS(Name, Source, z)
REGISTER(tid, threadIdx)
REGISTER(ctaid, blockIdx)
REGISTER(ntid, blockDim)
REGISTER(nctaid, gridDim)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KERNEL(Name)                                                           \
  extern "C" void Name(unsigned *, Shape, int);                                \
  static void Name##Source
// NOLINTEND(bugprone-macro-parentheses)
#include "../../gpu/Guarded.h"

using Kernel = void(unsigned *, Shape, int);

template <class Work> static void forEach(Triple &Index, Triple Size, Work Do) {
  for (Index.z = 0; Index.z != Size.z; ++Index.z)
    for (Index.y = 0; Index.y != Size.y; ++Index.y)
      for (Index.x = 0; Index.x != Size.x; ++Index.x)
        Do();
}

static std::vector<unsigned> run(Kernel *K, Launch L) {
  std::vector<unsigned> Table(TableWords), Out(OutWords);
  for (unsigned I = 0; I != TableWords; ++I)
    Table[I] = I * 2654435761U >> 20;
  L.Given.Table = &Table[L.TableSkew];
  gridDim = {L.Grid[0], L.Grid[1], L.Grid[2]};
  blockDim = {L.Block[0], L.Block[1], L.Block[2]};
  forEach(blockIdx, gridDim, [&] {
    forEach(threadIdx, blockDim, [&] { K(&Out[L.OutSkew], L.Given, L.Count); });
  });
  return Out;
}

int main() {
  int Equal = 0, Different = 0;
  for (const Launch &L : launches())
    for (auto [Ours, Source] : {std::pair(&fields, &fieldsSource),
                                {changes, changesSource},
                                {strides, stridesSource}})
      ++(run(Ours, L) == run(Source, L) ? Equal : Different);
  std::printf("%d equal, %d different\n", Equal, Different);
}
