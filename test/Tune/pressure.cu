// The polynomials of many sines are computed beside their coefficients.
// REQUIRES: hook, ptxas
// DEFINE: %{tune} = %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o %t -Rpass=ptx-tune
// RUN: %{tune} -DSINES=12 2>&1 | grep 'moves up to its operands, which frees'
// RUN: ptxas -arch=sm_90 -v %t -o %t.cubin 2>&1 | grep 'Used [345][0-9] registers'
//
// Two sines are better side by side.
// RUN: %{tune} -DSINES=2 2>&1 | not grep 'moves up'
// The result of volatile assembly may arrive after a later wait.
// RUN: %{tune} -DSINES=12 -DASSEMBLY 2>&1 | not grep 'moves up'

#ifndef SINES
#define SINES 1
#endif

__global__ void __launch_bounds__(128) harmonics(double *Phases) {
  double Phase = Phases[threadIdx.x], Sines[SINES], Sum = 0;
#ifdef ASSEMBLY
  asm volatile("" : "+d"(Phase));
#endif
#pragma unroll
  for (int I = 0; I != SINES; ++I)
    Sines[I] = sin(Phase * (I + 1));
#pragma unroll
  for (int I = 0; I != SINES; ++I)
    Sum += Sines[I] * Sines[SINES - 1 - I];
  Phases[threadIdx.x] = Sum;
}
