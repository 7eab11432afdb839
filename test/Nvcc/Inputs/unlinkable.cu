// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each macro turns on code that clang accepts, and that works only with nvcc.
// Without any, what is left is the nearest code that works with both.

#include <type_traits>

#ifdef DEPENDENT_NAME
template <class T>
typename std::enable_if<std::is_integral<T>::value>::type csr2(T *);
#else
template <class T> void csr2(T *);
#endif
void convert(int *Data) { csr2(Data); }

template <int> struct Bytes {};
#ifdef SIZE_IN_NAME
template <int Count> void toXml(Bytes<Count * sizeof(float)>);
#else
template <int Count> void toXml(Bytes<4>);
#endif
void parse() { toXml<1>({}); }

struct Base {
  Base() = default;
  int Large;
#ifdef PADDING
  char Small;
#endif
};
struct Derived : Base {
  char Later;
};

#ifdef LIBATOMIC
void load(Derived *From, Derived *To) {
  __atomic_load(From, To, __ATOMIC_RELAXED);
}
#endif

__global__ void elsewhere();
void launch() { elsewhere<<<1, 1>>>(); }
#ifdef OTHERS_KERNEL
__global__ void parent() { elsewhere<<<1, 1>>>(); }
#endif

__device__ const int Table[] = {7, 8};
extern __managed__ int Managed;
int sum(const int *);
int lookUp(int Index) {
#if defined(HOST_READS)
  return Table[Index];
#elif defined(HOST_PASSES)
  return sum(Table);
#else
  cudaMemcpyFromSymbol(&Index, Table, sizeof(Index));
  return Index + Managed;
#endif
}

#if !defined(HOST_ONLY_KERNEL) || !defined(__CUDA_ARCH__)
__global__ void missing() {}
#endif
