// A kernel whose array takes LENGTH registers once it is tuned, and one that
// needs few. Compiled with -nocudainc, to be quick.

#define KERNEL extern "C" __attribute__((global))
#ifndef LENGTH
#define LENGTH 120
#endif
#ifndef BOUNDS
#define BOUNDS
#endif
#ifndef CALLED
#define CALLED static __attribute__((always_inline))
#endif

CALLED __attribute__((device)) void churn(unsigned char *Data, int Rounds) {
  unsigned char State[LENGTH] = {};
  for (int Round = 0; Round < Rounds; ++Round) {
    unsigned char Carried = Data[Round * 1024 + __nvvm_read_ptx_sreg_tid_x()];
    for (int I = 0; I < LENGTH; ++I)
      Carried = State[I] = (State[I] + Carried) * 3 ^ I;
    Data[Round] = Carried;
  }
}

#ifdef WAITS
static __attribute__((device, noinline)) int peek(volatile int *Flag) {
  return *Flag;
}

static __attribute__((device)) void wait(int *Flags, int Count) {
  static volatile __attribute__((shared)) int Seen;
  if (WAITS == 1) // Each block has a flag, and the loop stores too.
    for (int Block = 0; Block != Count; Seen = Block)
      Block += *(volatile int *)(Flags + Block);
  if (WAITS == 2)
    while (peek(Flags) != Count) {
    }
  if (WAITS == 3)
    while (*Flags != Count)
      __nvvm_membar_gl();
  if (WAITS == 4)
    asm volatile(
        "{ .reg .pred p; .reg .u32 n; again: ld.acquire.gpu.u32 n, [%0];"
        "  setp.ne.u32 p, n, %1; @p bra again; }" ::"l"(Flags),
        "r"(Count));
  if (WAITS == 5)
    for (int Item = 0; Item != Count; ++Item)
      Flags[__nvvm_atom_add_gen_i(Flags, 1)] = Item;
}
#endif

KERNEL BOUNDS void hungry(unsigned char *Data, int Rounds) {
  churn(Data, Rounds);
#ifdef SYNCHRONIZES
  asm volatile("mov.u32 %0, %%envreg1;" : "=r"(Rounds));
#endif
#ifdef WAITS
  wait((int *)Data, Rounds);
#endif
#ifdef POLLS
  while (*(volatile unsigned char *)Data != Rounds) {
  }
#endif
}

#ifdef TWIN
KERNEL void hungryTwin(unsigned char *Data, int Rounds) { churn(Data, Rounds); }
#endif

KERNEL void modest(int At) {
  static volatile __attribute__((shared)) int Tile[64];
  Tile[At] = 1;
#ifdef STORES
#pragma unroll
  for (int Store = 0; Store != STORES; ++Store)
    Tile[0] = Store;
#endif
}
