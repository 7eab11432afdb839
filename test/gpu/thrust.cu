// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every family of Thrust's algorithms. The main ones are compared with the CPU;
// all print a digest that must equal a stock build's.

#include "Check.h"
#include <algorithm>
#include <numeric>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/uninitialized_fill.h>
#include <thrust/unique.h>

constexpr int N = 50000;

struct IsOdd {
  __host__ __device__ bool operator()(int A) const { return A & 1; }
};
struct Seven {
  __host__ __device__ int operator()() const { return 7; }
};

template <class T>
std::vector<T> toHost(const thrust::device_vector<T> &Device) {
  std::vector<T> Host(Device.size());
  thrust::copy(Device.begin(), Device.end(), Host.begin());
  return Host;
}

// Several types, so that some of the kernels are twins.
template <class T> void compareWithCPU() {
  std::vector<T> Values = randomValues<T>(N, 256), Sums(N);
  thrust::device_vector<T> Device(Values), Scanned(N);
  std::partial_sum(Values.begin(), Values.end(), Sums.begin());
  thrust::inclusive_scan(Device.begin(), Device.end(), Scanned.begin());
  CHECK(toHost(Scanned) == Sums);
  CHECK(thrust::reduce(Device.begin(), Device.end()) == Sums.back());
  thrust::sort(Device.begin(), Device.end());
  std::sort(Values.begin(), Values.end());
  CHECK(toHost(Device) == Values);
}

#define ALL(Vector) (Vector).begin(), (Vector).end()
#define WRITES(Algorithm, ...)                                                 \
  (Out = In, thrust::Algorithm(__VA_ARGS__),                                   \
   printDigest(#Algorithm, toHost(Out)))
#define RETURNS(...)                                                           \
  std::printf("%s = %lld\n", #__VA_ARGS__,                                     \
              static_cast<long long>(thrust::__VA_ARGS__))

int main() {
  compareWithCPU<int>();
  compareWithCPU<long>();
  compareWithCPU<long long>();

  std::vector<int> Values = randomValues<int>(N, 256), Bins(256);
  thrust::device_vector<int> In(Values), Sorted = In, Out(N), Spare(N),
                                         Order(N), Counts(256);
  thrust::sort(ALL(Sorted));
  thrust::upper_bound(ALL(Sorted), thrust::counting_iterator<int>(0),
                      thrust::counting_iterator<int>(256), Counts.begin());
  thrust::adjacent_difference(ALL(Counts), Counts.begin());
  for (int Value : Values)
    ++Bins[Value];
  CHECK(toHost(Counts) == Bins);

  thrust::sequence(ALL(Order));
  thrust::shuffle(ALL(Order), thrust::default_random_engine(3));
  auto Half = Sorted.begin() + N / 2;
  thrust::negate<int> Negate;
  WRITES(gather, ALL(Order), In.begin(), Out.begin());
  WRITES(scatter, ALL(In), Order.begin(), Out.begin());
  WRITES(stable_sort_by_key, ALL(Order), Out.begin(),
         thrust::placeholders::_1 > thrust::placeholders::_2);
  WRITES(copy_if, ALL(In), Out.begin(), IsOdd());
  WRITES(remove_copy, ALL(In), Out.begin(), 7);
  WRITES(replace, ALL(Out), 7, 8);
  WRITES(reverse, ALL(Out));
  WRITES(unique_copy, ALL(Sorted), Out.begin());
  WRITES(stable_partition, ALL(Out), IsOdd());
  WRITES(merge, Sorted.begin(), Half, Sorted.begin(), Half, Out.begin());
  WRITES(set_intersection, ALL(Sorted), Half, Sorted.end(), Out.begin());
  WRITES(set_union, ALL(Sorted), Half, Sorted.end(), Out.begin());
  WRITES(reduce_by_key, ALL(Sorted), In.begin(), Spare.begin(), Out.begin());
  WRITES(exclusive_scan_by_key, ALL(Sorted), In.begin(), Out.begin());
  WRITES(transform_inclusive_scan, ALL(In), Out.begin(), Negate,
         thrust::plus<int>());
  WRITES(transform, ALL(In), Out.begin(), Negate);
  WRITES(tabulate, ALL(Out), Negate);
  WRITES(generate, ALL(Out), Seven());
  WRITES(uninitialized_fill, ALL(Out), 3);
  WRITES(swap_ranges, ALL(Out), Spare.begin());
  RETURNS(count(ALL(In), 7));
  RETURNS(equal(ALL(In), Sorted.begin()));
  RETURNS(any_of(ALL(In), IsOdd()));
  RETURNS(find(ALL(In), 7) - In.begin());
  RETURNS(max_element(ALL(In)) - In.begin());
  RETURNS(mismatch(ALL(In), Sorted.begin()).first - In.begin());
  RETURNS(inner_product(ALL(In), Sorted.begin(), 0LL));
  RETURNS(transform_reduce(ALL(In), Negate, 0, thrust::plus<int>()));
}
