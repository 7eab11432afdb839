// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the self-checking GPU programs share.

#ifndef NVPTX_PASSES_TEST_GPU_CHECK_H
#define NVPTX_PASSES_TEST_GPU_CHECK_H

#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CUDA(...)                                                              \
  checkStatus(int(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

inline void check(bool Holds, const char *What, const char *File, int Line) {
  if (Holds)
    return;
  std::printf("%s:%d: failed: %s\n", File, Line, What);
  std::exit(1);
}

inline void checkStatus(int Status, const char *What, const char *File,
                        int Line) {
  if (Status != 0)
    std::printf("CUDA error %d\n", Status);
  check(Status == 0, What, File, Line);
}

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t Size) : Size(Size) {
    CUDA(cudaMalloc(&Data, Size * sizeof(T)));
    CUDA(cudaMemset(Data, 0, Size * sizeof(T)));
  }
  explicit DeviceArray(const std::vector<T> &Host) : DeviceArray(Host.size()) {
    CUDA(cudaMemcpy(Data, Host.data(), Size * sizeof(T),
                    cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(Data); }

  std::vector<T> read() const {
    std::vector<T> Host(Size);
    CUDA(cudaGetLastError());
    CUDA(cudaMemcpy(Host.data(), Data, Size * sizeof(T),
                    cudaMemcpyDeviceToHost));
    return Host;
  }

  T *Data = nullptr;
  size_t Size;
};

template <class T>
std::vector<T> randomValues(size_t Count, unsigned Below, unsigned Seed = 1) {
  std::mt19937 Engine(Seed);
  std::vector<T> Values(Count);
  for (T &Value : Values)
    Value = T(Engine() % Below);
  return Values;
}

/// Whether element I is Expected(I) throughout.
template <class T, class Fn>
bool holds(const DeviceArray<T> &Array, Fn Expected) {
  std::vector<T> Got = Array.read();
  for (size_t I = 0; I != Got.size(); ++I)
    if (Got[I] != T(Expected(int(I)))) {
      std::printf("element %zu is %.17g, not %.17g\n", I, double(Got[I]),
                  double(Expected(int(I))));
      return false;
    }
  return true;
}

/// Prints a digest, for comparing this program's output with a stock build's.
template <class T>
void printDigest(const char *Name, const std::vector<T> &Values) {
  unsigned long long Hash = 14695981039346656037ULL;
  const auto *Bytes = reinterpret_cast<const unsigned char *>(Values.data());
  for (size_t I = 0; I != Values.size() * sizeof(T); ++I)
    Hash = (Hash ^ Bytes[I]) * 1099511628211ULL;
  std::printf("%s %zu %016llx\n", Name, Values.size(), Hash);
}

#endif
