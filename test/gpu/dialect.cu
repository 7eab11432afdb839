// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Uses what nvcc has built in. With nvcc-dialect.h, clang's build must print
// what nvcc's does.

#include "Check.h"

struct alignas(16) Pair {
  unsigned long long Low, High;
};

template <class T> __global__ void hints(const T *In, T *Out) {
  __stwb(Out, __ldca(In));
  __stcg(Out + 1, __ldcg(In + 1));
  __stcs(Out + 2, __ldcs(In + 2));
  __stwt(Out + 3, __ldcv(In + 3));
  __stcs(Out + 4, __ldlu(In + 4));
}

template <class T> static void tryHints() {
  DeviceArray<unsigned char> In(randomValues<unsigned char>(128, 256)),
      Out(128);
  hints<<<1, 1>>>(reinterpret_cast<T *>(In.Data),
                  reinterpret_cast<T *>(Out.Data));
  printDigest("hints", Out.read());
}

template <class T> __global__ void integers(T *Cells) {
  T Mine = T(blockIdx.x * blockDim.x + threadIdx.x) - 100;
  __nv_atomic_add(Cells, Mine, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_sub(Cells + 1, Mine, __NV_ATOMIC_SEQ_CST);
  __nv_atomic_min(Cells + 2, Mine, __NV_ATOMIC_RELEASE,
                  __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_max(Cells + 3, Mine, __NV_ATOMIC_ACQUIRE,
                        __NV_THREAD_SCOPE_SYSTEM);
  __nv_atomic_or(Cells + 4, Mine & 0x135, __NV_ATOMIC_ACQ_REL,
                 __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_xor(Cells + 5, Mine * 77, __NV_ATOMIC_RELAXED,
                  __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_and(Cells + 6, Mine | 0x13, __NV_ATOMIC_RELAXED,
                  __NV_THREAD_SCOPE_DEVICE);
}

template <class T> __global__ void swaps(T *Cell) {
  T Seen =
      __nv_atomic_load_n(Cell, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  while (!__nv_atomic_compare_exchange_n(
      Cell, &Seen, T(Seen - 3), true, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE,
      __NV_THREAD_SCOPE_DEVICE)) {
  }
}

__global__ void reals(float *Single, double *Double) {
  __nv_atomic_add(Single, 2.0F, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_sub(Double, 0.5, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}

__global__ void wide(Pair *Cell) {
  Pair Seen, Next;
  __nv_atomic_load(Cell, &Seen, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  do
    Next = {Seen.Low + 1, Seen.High + 2};
  while (!__nv_atomic_compare_exchange(Cell, &Seen, &Next, false,
                                       __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED,
                                       __NV_THREAD_SCOPE_DEVICE));
}

__global__ void wideAndPlain(Pair *Cells) {
  for (Pair Seen{}, Found;; Seen = Found) {
    Found = atomicCAS(Cells, Seen, Pair{Seen.Low + 1, Seen.High + 2});
    if (Found.Low == Seen.Low && Found.High == Seen.High)
      break;
  }
  Pair Old = atomicExch_system(Cells + 1, Pair{1, 2});
  atomicAdd(&Cells[2].Low, Old.Low + Old.High);
}

__global__ void intrinsics(const __grid_constant__ Pair Given,
                           unsigned long long *Out) {
  Out[0] = __nv_bswap16(Given.Low) + __nv_bswap32(Given.Low);
  Out[1] = __nv_bswap64(Given.Low);
  Out[2] = 2 * __isGridConstant(&Given) + __isGridConstant(Out);
  Out[3] = __float_as_uint(__tanhf(Given.High / 8.0F));
}

static void tryIntrinsics() {
  DeviceArray<Pair> Cells(3);
  DeviceArray<unsigned long long> Values(4);
  wideAndPlain<<<4, 32>>>(Cells.Data);
  intrinsics<<<1, 1>>>({0x0123456789ABCDEF, 5}, Values.Data);
  printDigest("16 bytes", Cells.read());
  printDigest("intrinsics", Values.read());
  float Whole, Part = modf(2.25F, &Whole), Sine, Cosine;
  sincos(0.5F, &Sine, &Cosine);
  std::printf("%u %lld %llu %x %d %g %g %g %g\n", umin(~0U, 2), llmax(-1, 2U),
              ullmax(~0U, 2), __nv_bswap32(0x1234), int(isnan(1)), Whole, Part,
              Sine, Cosine);
}

// A lock around a plain update.
__global__ void locked(int *Cells) {
  while (__nv_atomic_exchange_n(Cells, 1, __NV_ATOMIC_ACQUIRE,
                                __NV_THREAD_SCOPE_DEVICE)) {
  }
  Cells[32] += 5;
  __nv_atomic_store_n(Cells, 0, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
}

template <class T> static void tryAtomics() {
  DeviceArray<T> Cells(std::vector<T>(8, 63));
  if constexpr (sizeof(T) >= 4)
    integers<<<8, 64>>>(Cells.Data);
  swaps<<<4, 32>>>(Cells.Data + 7);
  printDigest("atomics", Cells.read());
}

int main() {
  tryHints<signed char>();
  tryHints<char2>();
  tryHints<float>();
  tryHints<unsigned long>();
  tryHints<int4>();
  tryHints<double2>();
  tryAtomics<unsigned short>();
  tryAtomics<int>();
  tryAtomics<unsigned>();
  tryAtomics<unsigned long long>();
  tryIntrinsics();

  DeviceArray<float> Single(1);
  DeviceArray<double> Double(1);
  DeviceArray<Pair> Both(1);
  DeviceArray<int> Lock(64);
  reals<<<8, 64>>>(Single.Data, Double.Data);
  wide<<<4, 32>>>(Both.Data);
  locked<<<64, 1>>>(Lock.Data);
  std::printf("%g %g %llu %d\n", Single.read()[0], Double.read()[0],
              Both.read()[0].High, Lock.read()[32]);
  std::printf("%u %lu %g %g %d\n", min(-1, 2U), max(-1L, 2UL), min(1.5F, 2.0),
              max(NAN, 1.0F), int(isfinite(1.0F)));
}
