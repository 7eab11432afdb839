// A file that will be linked after all keeps its device functions.
// REQUIRES: hook, ptxas
// DEFINE: %{compile} = %clang -O3 --offload-arch=sm_90 --cuda-device-only %s -o -
// RUN: %{compile} -S | tee %t | grep '\.visible.* kept' && not grep mine %t
// RUN: %{compile} -S -DCALLS | grep '\.visible.* mine'
// RUN: %{compile} -c -Xcuda-ptxas -c -o %t.cubin && grep -a mine %t.cubin
extern "C" __device__ int theirs(int);
extern "C" __device__ int mine(int X) { return X + 1; }
extern "C" __device__ __attribute__((used)) int kept(int X) { return X + 2; }

__global__ void k(int *P) {
#ifdef CALLS
  *P = theirs(*P);
#endif
}
