// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One warp reduction, built with _sync and a full mask, and in legacy form.

#include "Kernel.h"

KERNEL warpReduce(const unsigned *In, const unsigned *, unsigned *Out,
                  int Rounds) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned Value = In[Me];
  for (int Round = 0; Round < Rounds; ++Round) {
    Value ^= threadIdx.x;
    for (int Distance = 16; Distance > 0; Distance /= 2)
#ifdef LEGACY
      Value += __shfl_xor(Value, Distance);
#else
      Value += __shfl_xor_sync(~0U, Value, Distance);
#endif
  }
  Out[Me] = Value;
}
