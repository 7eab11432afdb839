// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One file of a program, by -DPART=0, 1, 2 and so on. With -nocudainc it
// compiles in a moment.

#ifndef __NVCC__
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
// NOLINTEND(bugprone-reserved-identifier)
struct dim3 { // NOLINT(readability-identifier-naming)
  unsigned X, Y, Z;
};
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **,
                                unsigned long, void *);
extern "C" __device__ int vprintf(const char *, const char *);
#endif

#define JOIN_WORDS(A, B) A##B
#define JOIN(A, B) JOIN_WORDS(A, B)
#define WORK(Seed)                                                             \
  _Pragma("unroll") for (int I = 0; I != 40; ++I) Data[I] =                    \
      Data[I + 1] * float(I + (Seed)) + Data[I + 3]

template <int Seed> __global__ void common(float *Data) {
  __shared__ volatile float Staged[32];
  WORK(Seed);
  Staged[int(Data[0])] = Data[1];
  Data[2] = Staged[3];
}
template <int Tag> __global__ void renamed(float *Data) { WORK(5); }

#ifdef TIES
static __device__ float Counter = PART;
static __constant__ float Factors[2] = {PART, 1};
static __global__ void counts(float *Data) { WORK(++Counter); }
static __global__ void scales(float *Data) { WORK(Factors[int(Data[50])]); }
static __global__ void points(float *Data) {
  WORK(1);
  *reinterpret_cast<const float **>(Data) = Factors;
}
static __global__ void prints(float *Data) {
  WORK(2);
  vprintf(reinterpret_cast<char *>(Data), nullptr);
}
static __global__ void differs(float *Data) { WORK(100 + PART); }
// Only an attribute tells these apart.
static __global__ __attribute__((launch_bounds(512 >> PART))) void
bounded(float *Data) {
  WORK(3);
}
// The host may write it, so it is no constant.
float *JOIN(factors, PART)() { return Factors; }
#endif

#ifdef INDIRECT
static __device__ __attribute__((noinline)) float half(float X) {
  return X / 2;
}
static __device__ float (*volatile Step)(float) = half;
__global__ void JOIN(steps, PART)(float *Data) { *Data = Step(*Data); }
#endif

void (*JOIN(Kernels, PART)[])(float *) = {
    common<1>,     common<2 + PART / 2>,
    renamed<PART>,
#ifdef TIES
    counts,        scales,
    points,        prints,
    differs,       bounded,
#endif
};

#if PART == 0
int main() {}
#endif
