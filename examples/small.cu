// A template over types that differ only in name, a ping-pong in shared memory,
// and a small array that a long loop updates.

template <class T> __global__ void reverse(T *Data) {
  __shared__ T Tile[256];
  Tile[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = Tile[255 - threadIdx.x];
}
template __global__ void reverse(long *);
template __global__ void reverse(unsigned long *);
template __global__ void reverse(long long *);

__global__ void smooth(float *Data, size_t Rounds) {
  __shared__ float Buffers[2][256];
  float *From = Buffers[0], *To = Buffers[1];
  From[threadIdx.x] = Data[threadIdx.x];
  for (size_t Round = 0; Round != Rounds; ++Round) {
    __syncthreads();
    To[threadIdx.x] =
        (From[threadIdx.x] + From[(threadIdx.x + Round) % 256]) / 2;
    float *Done = To;
    To = From;
    From = Done;
  }
  Data[threadIdx.x] = From[threadIdx.x];
}

__global__ void moments(const float *Samples, int Count, float *Out) {
  float Sums[48] = {};
  for (int Sample = 0; Sample < Count; ++Sample)
    for (int I = 0; I != 48; ++I) {
      float X = Samples[Sample * 48 + I];
      Sums[I] = Sums[I] * (1 - X) + X * X * (X + 3);
    }
  for (int I = 0; I != 48; ++I)
    Out[I] = Sums[I];
}

int main() {}
