// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every family of CUB's algorithms. The main ones are compared with the CPU;
// all print a digest that must equal a stock build's.

#include "Check.h"
#include <algorithm>
#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>
#include <numeric>
#include <thrust/functional.h>

constexpr int N = 50000, Segments = 50;

struct Less {
  __device__ bool operator()(int A, int B) const { return A < B; }
};
struct IsOdd {
  __device__ bool operator()(int A) const { return A & 1; }
};
struct Triple {
  __device__ int operator()(int A) const { return 3 * A; }
};
struct Increment {
  __device__ void operator()(int &A) const { ++A; }
};

template <class Fn>
std::vector<int> run(const char *Name, size_t Outputs, Fn Call) {
  DeviceArray<int> Out(Outputs);
  size_t Bytes = 0;
  CUDA(Call(nullptr, Bytes, Out.Data));
  DeviceArray<char> Scratch(Bytes + 1);
  CUDA(Call(Scratch.Data, Bytes, Out.Data));
  printDigest(Name, Out.read());
  return Out.read();
}
#define RUN(Outputs, Algorithm, ...)                                           \
  run(#Algorithm, Outputs, [&](void *Scratch, size_t &Bytes, int *Out) {       \
    return cub::Algorithm(Scratch, Bytes, __VA_ARGS__);                        \
  })

__global__ void blockAlgorithms(const int *In, int *Out) {
  using namespace cub;
  int Items[4], Flags[4], Ranks[4];
#define STEP(Call, ...)                                                        \
  {                                                                            \
    __shared__ typename __VA_ARGS__::TempStorage Scratch;                      \
    __VA_ARGS__(Scratch).Call;                                                 \
    __syncthreads();                                                           \
  }
  STEP(Load(In, Items), BlockLoad<int, 128, 4, BLOCK_LOAD_WARP_TRANSPOSE>)
  STEP(Sort(Items), BlockRadixSort<int, 128, 4>)
  STEP(FlagHeads(Flags, Items, thrust::not_equal_to<int>()),
       BlockDiscontinuity<int, 128>)
  STEP(SubtractLeft(Items, Items, thrust::minus<int>()),
       BlockAdjacentDifference<int, 128>)
  STEP(BlockedToStriped(Items), BlockExchange<int, 128, 4>)
  STEP(Sort(Items, Less()), BlockMergeSort<int, 128, 4>)
  STEP(InclusiveSum(Items, Items), BlockScan<int, 128>)
  STEP(Rotate(Items[0], Items[1], 3), BlockShuffle<int, 128>)
  unsigned Keys[4] = {unsigned(Items[0]), unsigned(Items[1]),
                      unsigned(Items[2]), unsigned(Items[3])};
  STEP(RankKeys(Keys, Ranks, BFEDigitExtractor<unsigned>(0, 4)),
       BlockRadixRank<128, 4, false>)
  __shared__ unsigned Bins[16];
  for (unsigned &Key : Keys)
    Key %= 16;
  STEP(Histogram(Keys, Bins), BlockHistogram<unsigned, 128, 4, 16>)
  __shared__ BlockReduce<int, 128>::TempStorage Sums;
  int Total = BlockReduce<int, 128>(Sums).Sum(Flags);
  using Decoder = BlockRunLengthDecode<int, 128, 4, 4>;
  __shared__ Decoder::TempStorage Runs;
  int Lengths[4] = {1, 2, 1, 3}, Decoded[4];
  unsigned DecodedCount = 0;
  Decoder(Runs, Items, Lengths, DecodedCount).RunLengthDecode(Decoded, 5);
  for (int I = 0; I != 4; ++I)
    Items[I] = Decoded[I] + Ranks[I] + int(Bins[Keys[I]]) +
               (threadIdx.x == 0 ? Total : 0);
  STEP(Store(Out, Items), BlockStore<int, 128, 4, BLOCK_STORE_TRANSPOSE>)
}

__global__ void warpAlgorithms(const int *In, int *Out) {
  using namespace cub;
  int Items[4];
  STEP(Load(In, Items), WarpLoad<int, 4, WARP_LOAD_TRANSPOSE>)
  STEP(Sort(Items, Less()), WarpMergeSort<int, 4>)
  STEP(BlockedToStriped(Items, Items), WarpExchange<int, 4>)
  STEP(InclusiveSum(Items[0], Items[0]), WarpScan<int>)
  __shared__ WarpReduce<int>::TempStorage Sums;
  int Total = WarpReduce<int>(Sums).Sum(Items[1]);
  Items[1] += threadIdx.x == 0 ? Total : 0;
  STEP(Store(Out, Items), WarpStore<int, 4, WARP_STORE_TRANSPOSE>)
}

int main() {
  std::vector<int> Values = randomValues<int>(N, 256), Sorted = Values, Sums(N),
                   Bins(256), Starts(Segments + 1);
  std::sort(Sorted.begin(), Sorted.end());
  std::partial_sum(Values.begin(), Values.end(), Sums.begin());
  for (int Value : Values)
    ++Bins[Value];
  for (int I = 0; I <= Segments; ++I)
    Starts[I] = I * (N / Segments);
  DeviceArray<int> Input(Values), Ordered(Sorted), Offsets(Starts), Extra(N),
      Count(1);
  int *In = Input.Data, *Keys = Ordered.Data, *Begin = Offsets.Data,
      *End = Begin + 1;

  CHECK(RUN(N, DeviceRadixSort::SortKeys, In, Out, N) == Sorted);
  CHECK(RUN(N, DeviceMergeSort::SortKeysCopy, In, Out, N, Less()) == Sorted);
  CHECK(RUN(N, DeviceScan::InclusiveSum, In, Out, N) == Sums);
  CHECK(RUN(1, DeviceReduce::Sum, In, Out, N)[0] == Sums.back());
  CHECK(RUN(256, DeviceHistogram::HistogramEven, In, Out, 257, 0, 256, N) ==
        Bins);
  CHECK(RUN(256, DeviceRunLengthEncode::Encode, Keys, Extra.Data, Out,
            Count.Data, N) == Bins);
  RUN(N, DeviceScan::ExclusiveSumByKey, Keys, In, Out, N);
  RUN(256, DeviceReduce::ReduceByKey, Keys, Extra.Data, In, Out, Count.Data,
      thrust::plus<int>(), N);
  RUN(N, DeviceAdjacentDifference::SubtractLeftCopy, In, Out, N);
  RUN(N, DeviceSelect::If, In, Out, Count.Data, N, IsOdd());
  RUN(N, DeviceSelect::Unique, Keys, Out, Count.Data, N);
  RUN(N, DevicePartition::If, In, Out, Count.Data, N, IsOdd());
  RUN(2 * N, DeviceMerge::MergeKeys, Keys, N, Keys, N, Out, Less());
  RUN(Segments, DeviceSegmentedReduce::Sum, In, Out, Segments, Begin, End);
  RUN(N, DeviceSegmentedRadixSort::SortKeys, In, Out, N, Segments, Begin, End);
  RUN(N, DeviceSegmentedSort::SortKeys, In, Out, N, Segments, Begin, End);
  RUN(N, DeviceFor::ForEachN, Out, N, Increment());
  RUN(N, DeviceTransform::Transform, In, Out, N, Triple());
#if CUB_MAJOR_VERSION < 3
  RUN(Segments, DeviceSpmv::CsrMV, In, Begin, Keys, In, Out, Segments, 256, N);
#endif

  DeviceArray<int> Copied(N), Elements(std::vector<int>{N / 2, N / 2}),
      Sizes(std::vector<int>{2 * N, 2 * N});
  DeviceArray<int *> From(std::vector<int *>{In + N / 2, In}),
      To(std::vector<int *>{Copied.Data, Copied.Data + N / 2});
  std::rotate(Values.begin(), Values.begin() + N / 2, Values.end());
  RUN(1, DeviceMemcpy::Batched, From.Data, To.Data, Sizes.Data, 2);
  CHECK(Copied.read() == Values);
  CUDA(cudaMemset(Copied.Data, 0, N * sizeof(int)));
  RUN(1, DeviceCopy::Batched, From.Data, To.Data, Elements.Data, 2);
  CHECK(Copied.read() == Values);

  DeviceArray<int> Tile(512);
  blockAlgorithms<<<1, 128>>>(In, Tile.Data);
  printDigest("block", Tile.read());
  warpAlgorithms<<<1, 32>>>(In, Tile.Data);
  printDigest("warp", Tile.read());
}
