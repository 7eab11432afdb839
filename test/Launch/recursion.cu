// A recursion has a stack of fixed size, so its frames are not made larger.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O3 -nocudainc -nocudalib --offload-arch=sm_90 --cuda-feature=+ptx80 --cuda-device-only -S %s -o %t.ptx -Rpass=ptx-tune -Rpass-missed=ptx-tune
// RUN: %{compile} -mllvm '-ptx-passes=ptx-kernel<name=k;unroll=32;registers=24>,ptx-default' 2> %t.log
// RUN: not grep 'unrolled a loop\|has the unroll factor' %t.log && not grep maxnreg %t.ptx
// RUN: grep 'gets no rewrite that costs registers: it is recursive' %t.log | count 1
// RUN: %{compile} -DFLAT 2>&1 | grep 'unrolled a loop'

__attribute__((device, noinline)) float walk(const float *In, int Count,
                                             int Depth) {
  float Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum = Sum * In[I * 33] + In[I * 57 + 1];
#ifndef FLAT
  if (Depth > 0)
    Sum += walk(In + 1, Count, Depth - 1) * walk(In + 2, Count, Depth - 2);
#endif
  return Sum;
}

extern "C" __attribute__((global)) void k(float *Data, int Count, int Depth) {
  *Data = walk(Data, Count, Depth);
}
