// A recursion has a stack of fixed size, so its frames are not made larger.
// REQUIRES: hook
// DEFINE: %{compile} = %clang -O3 -nocudainc -nocudalib --offload-arch=sm_90 --cuda-feature=+ptx80 --cuda-device-only -S %s -o %t.ptx -Rpass=ptx-tune -Rpass-missed=ptx-
// RUN: for next in walk Pointer; do \
// RUN:   %{compile} -DNEXT=$next -mllvm '-ptx-passes=ptx-kernel<name=k;unroll=32;registers=24>,ptx-default' 2> %t.log && \
// RUN:   not grep 'unrolled a loop\|has the unroll factor\|are aligned' %t.log && not grep maxnreg %t.ptx && \
// RUN:   grep 'it may run in a recursion\|it gets stock code' %t.log || exit 1; done
// RUN: grep 'gets no rewrite that costs registers: it may run in a recursion' %t.log | count 2
// RUN: %{compile} 2> %t.log && grep 'unrolled a loop' %t.log && grep 'are aligned' %t.log && not grep 'in a recursion' %t.log

__attribute__((device, noinline)) float leaf(const float *In, int Count) {
  char Marks[50] = {};
  float Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum = Sum * In[I * 33] + In[I * 57 + 1];
  Marks[Count] = 1;
  return Sum + Marks[int(Sum)];
}

__attribute__((device)) float walk(const float *In, int Count, int Depth);
__attribute__((device)) auto Pointer = walk;

__attribute__((device, noinline)) float walk(const float *In, int Count,
                                             int Depth) {
  float Sum = leaf(In, Count);
#ifdef NEXT
  if (Depth > 0)
    Sum += NEXT(In + 1, Count, Depth - 1) * NEXT(In + 2, Count, Depth - 2);
#endif
  return Sum;
}

extern "C" __attribute__((global)) void k(float *Data, int Count, int Depth) {
#ifdef NEXT
  *Data = NEXT(Data, Count, Depth);
#else
  *Data = walk(Data, Count, Depth);
#endif
}
