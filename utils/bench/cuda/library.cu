// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One file of a library, by -DPART=0 to 11. It uses Thrust and CUB on two of
// six types, so each type is in four files, and on an operator of its own.

#include <cassert>
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/unique.h>
#include <tuple>

#define JOIN_WORDS(A, B) A##B
#define JOIN(A, B) JOIN_WORDS(A, B)

template <int Part> struct Scramble {
  __host__ __device__ unsigned operator()(unsigned Index) const {
    assert(Index < 1U << 31);
    return (Index * 2654435761U >> (Part + 3)) % (7 + Part);
  }
};

template <int Part> struct Saturate {
  template <class T> __host__ __device__ T operator()(T A, T B) const {
    return A + B < T(1000 + Part) ? A + B : T(1000 + Part);
  }
};

template <class T> static double summarize(int Count) {
  thrust::device_vector<T> Values(Count), Largest(1);
  thrust::tabulate(Values.begin(), Values.end(), Scramble<PART>());
  double Result =
      thrust::reduce(Values.begin(), Values.end(), T(), Saturate<PART>());
  thrust::sort(Values.begin(), Values.end());
  Values.erase(thrust::unique(Values.begin(), Values.end()), Values.end());
  thrust::inclusive_scan(Values.begin(), Values.end(), Values.begin());

  size_t Bytes = 0;
  auto FindLargest = [&](void *Scratch) {
    cub::DeviceReduce::Max(Scratch, Bytes, Values.data().get(),
                           Largest.data().get(), int(Values.size()));
  };
  FindLargest(nullptr);
  thrust::device_vector<char> Scratch(Bytes);
  FindLargest(Scratch.data().get());
  return Result + double(T(Largest[0]));
}

template <int Index>
using Type = std::tuple_element_t<
    Index % 6, std::tuple<int, unsigned, long, unsigned long, float, double>>;

extern "C" double JOIN(part, PART)(int Count) {
  return summarize<Type<PART>>(Count) +
         summarize<Type<PART + 1 + PART / 6>>(Count);
}
