// Unrolling makes constants of barrier numbers that no launch reaches.
// REQUIRES: hook
// RUN: %clang -O3 -nocudainc -nocudalib --offload-arch=sm_90 --cuda-feature=+ptx80 --cuda-device-only -S %s -o - \
// RUN:   | tee %t.ptx | %ptxas-verify
// RUN: grep 'bar.sync.*15;' %t.ptx && not grep 'bar.sync.*16;' %t.ptx
// RUN: grep 'mov.b32 .*, 19;' %t.ptx

extern "C" __attribute__((global, launch_bounds(128))) void k(float *Data,
                                                              unsigned Used) {
  float Values[20];
  for (int I = 0; I < 20; ++I)
    Values[I] = Data[I * 128];
  for (int I = 0; I < 20; ++I)
    if (Used >> I & 1) {
      __nvvm_bar_sync(I);
      Data[I] = Values[I] / Data[I + 1] + Values[19 - I] / Data[I + 2];
    }
}
