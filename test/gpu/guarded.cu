// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Specialised kernels, with launches that their copies are for and others.
// Prints a digest of each result.

#define KERNEL(Name) extern "C" __global__ void Name
#include "Guarded.h"

#include "Check.h"

int main() {
  DeviceArray<unsigned> Table(randomValues<unsigned>(TableWords, 1000));
  for (Launch L : launches())
    for (auto *Kernel : {&fields, &changes, &strides}) {
      DeviceArray<unsigned> Out(OutWords);
      L.Given.Table = Table.Data + L.TableSkew;
      Kernel<<<dim3(L.Grid[0], L.Grid[1], L.Grid[2]),
               dim3(L.Block[0], L.Block[1], L.Block[2])>>>(Out.Data + L.OutSkew,
                                                           L.Given, L.Count);
      printDigest("launch", Out.read());
    }
}
