// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Algorithms of Thrust and CUB over the ten usual arithmetic types.

#include <cub/device/device_reduce.cuh>
#include <thrust/copy.h>
#include <thrust/device_ptr.h>
#include <thrust/fill.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

template <class T> void algorithms(void *Memory, int Count) {
  thrust::device_ptr<T> First(static_cast<T *>(Memory)), Last = First + Count;
  thrust::fill(First, Last, T(1));
  thrust::transform(First, Last, First, First, thrust::plus<T>());
  thrust::inclusive_scan(First, Last, First);
  thrust::sort(First, Last);
  thrust::reverse(First, Last);
  size_t Bytes = 0;
  cub::DeviceReduce::Sum(nullptr, Bytes, First.get(), Last.get(), Count);
}

void (*All[])(void *,
              int) = {algorithms<short>,     algorithms<unsigned short>,
                      algorithms<int>,       algorithms<unsigned>,
                      algorithms<long>,      algorithms<unsigned long>,
                      algorithms<long long>, algorithms<unsigned long long>,
                      algorithms<float>,     algorithms<double>};
