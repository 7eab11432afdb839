// Each file of the demo's program is this one, with -DPART=0, 1 or 2.

#include "kernels.cuh"
#include <cstdio>

template <int Part> void launchAll(char *In, char *Out, int Count);

template <> void launchAll<PART>(char *In, char *Out, int Count) {
  constexpr int Block = 256;
  auto *Particles = reinterpret_cast<Particle *>(In);
  auto *Words = reinterpret_cast<unsigned *>(In);
  auto *Halves = reinterpret_cast<__half2 *>(In);
  keepFaster<<<Count / Block, Block>>>(
      Particles, Particles + Count, reinterpret_cast<Particle *>(Out), Count);
  accumulate<16><<<Count / Block, Block>>>(
      Words, reinterpret_cast<unsigned *>(Out), Count);
  lennardJones<<<Count / Block, Block>>>(reinterpret_cast<double *>(Out));
  hamming<<<Count / Block, Block>>>(Words, 0xC0FFEE11U,
                                    reinterpret_cast<unsigned *>(Out));
  dot<<<132, Block>>>(Halves, Halves + 8 * Count,
                      reinterpret_cast<__half2 *>(Out), 8 * Count);
}

#if PART == 0
template <> void launchAll<1>(char *, char *, int);
template <> void launchAll<2>(char *, char *, int);

int main() {
  constexpr int Count = 1 << 22;
  char *In = nullptr, *Out = nullptr;
  cudaMalloc(&In, 2 * sizeof(Particle) * Count);
  cudaMalloc(&Out, sizeof(Particle) * Count);
  cudaMemset(In, 0x23, 2 * sizeof(Particle) * Count);
  launchAll<0>(In, Out, Count);
  launchAll<1>(In, Out, Count);
  launchAll<2>(In, Out, Count);
  cudaDeviceSynchronize();
  if (cudaError_t Status = cudaGetLastError()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(Status));
    return 1;
  }
}
#endif
