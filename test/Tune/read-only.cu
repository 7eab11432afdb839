// A load is non-coherent only where no thread's write can meet it.
// REQUIRES: hook
// RUN: %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o - | tee %t | FileCheck %s --implicit-check-not=ld.global.nc
// RUN: %ptxas-verify < %t

#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry tested(
// CHECK: ld.global.nc
KERNEL tested(const int *__restrict__ In, int *Out) {
  if ((reinterpret_cast<size_t>(In) & 15) == 0)
    Out[threadIdx.x] = In[threadIdx.x];
}

// CHECK-LABEL: .entry published(
KERNEL published(int *__restrict__ In, size_t *Slot, int **Again) {
  *Slot = reinterpret_cast<size_t>(In);
  __threadfence();
  **Again = In[threadIdx.x];
}

static __device__ void twice(const int *__restrict__ In,
                             int *__restrict__ Out) {
  Out[threadIdx.x] = In[threadIdx.x] * 2;
}

// CHECK-LABEL: .entry once(
// CHECK: ld.global.nc
KERNEL once(const int *In, int *Out) { twice(In, Out); }

// CHECK-LABEL: .entry inTurns(
KERNEL inTurns(int *A, int *B, int Rounds) {
#pragma unroll 1
  for (int Round = 0; Round < Rounds; ++Round)
    twice(A + Round * 32, B + Round * 32);
}

// CHECK-LABEL: .entry writtenBefore(
KERNEL writtenBefore(int *In, int *Out, int At) {
  In[At] = 1;
  twice(In, Out);
}

static __device__ void late(const int *__restrict__ In, int *__restrict__ Out) {
  Out[threadIdx.x] = 1;
  __syncthreads();
  Out[threadIdx.x + 32] = In[threadIdx.x];
}

// Another thread may have passed this one's In as its Out.
// CHECK-LABEL: .entry barrier(
KERNEL barrier(int *A, int *B) { late(A + threadIdx.y * 64, B); }

// CHECK-LABEL: .entry otherObject(
// CHECK: ld.global.nc
KERNEL otherObject(const int *In, int *__restrict__ Out) {
  __syncthreads();
  Out[threadIdx.x] = In[threadIdx.x];
}

// CHECK-LABEL: .entry signalled(
KERNEL signalled(const int *In, int *__restrict__ Out, volatile int *Ready) {
  while (!*Ready)
    ;
  Out[threadIdx.x] = In[threadIdx.x];
}

// CHECK-LABEL: .entry polled(
KERNEL polled(int *__restrict__ In, int *Out) {
  while (!*static_cast<volatile int *>(In))
    ;
  __threadfence();
  *Out = In[1];
}

// The kernel before this one writes In until the wait ends.
// CHECK-LABEL: .entry startsEarly(
KERNEL startsEarly(const int *__restrict__ In, int *Out) {
  asm volatile("griddepcontrol.wait;" ::: "memory");
  if ((reinterpret_cast<size_t>(In) & 15) == 0)
    Out[threadIdx.x] = In[threadIdx.x];
}
