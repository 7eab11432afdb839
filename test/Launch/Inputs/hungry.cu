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

KERNEL BOUNDS void hungry(unsigned char *Data, int Rounds) {
  churn(Data, Rounds);
#ifdef SYNCHRONIZES
  asm volatile("mov.u32 %0, %%envreg1;" : "=r"(Rounds));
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
}
