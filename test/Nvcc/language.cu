// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The source sees nvcc, and gets what nvcc does where the standard is silent.
// clang-format off
// REQUIRES: nvcc, nvcc-clang
// RUN: flags='-arch=sm_90a --extended-lambda -O2 -D_FORTIFY_SOURCE=2'
// RUN: %strict $flags -c %s -o %t.o && cuobjdump -ptx %t.o > %t.ptx && FileCheck %s < %t.ptx
// RUN: for refused in INITIALIZED TRAIT PRAGMA; do not %strict $flags -D$refused -ptx %s -o %t.ptx || exit 1; done
// clang-format on

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 ||                         \
    !defined(__CUDACC_EXTENDED_LAMBDA__) || defined(__CUDACC_RDC__) ||         \
    __CUDA_ARCH_LIST__ != 900
#error "these are not nvcc's macros"
#endif

#ifdef __USE_FAST_MATH__
#error "nvcc does not define this"
#endif

// The host has nvcc's overloads, with no header.
template <class T> char max(T, T);
void onHost(float Single) {
  static_assert(sizeof(sqrt(Single)) == 4 && sizeof(exp10(Single)) == 4, "");
  static_assert(sizeof(max(1, 2)) == 4, "");
}

// CHECK: .global .align 4 .b8 _ZL6Primes[8]
__device__ const int Primes[] = {2, 3};
__global__ void prime(int *Out) { *Out = Primes[*Out]; }

struct Zeroed {
  int Value = 0;
};

extern "C" {

// CHECK-LABEL: .entry aliases
// CHECK:       st.global
// CHECK:       st.global
// CHECK:       ld.global
__global__ void aliases(float *AsFloat, int *AsInt, float *Out) {
  *AsFloat = 1;
  *AsInt = 2;
  *Out = *AsFloat;
}

// CHECK-LABEL: .entry unconstructed
// CHECK-NOT:   st.shared
// CHECK:       bar.sync
// CHECK:       st.shared
// CHECK:       ld.shared
__global__ void unconstructed(int *Out) {
  __shared__ Zeroed Tile[32];
  __syncthreads();
  Tile[threadIdx.x].Value = *Out;
  __syncthreads();
  *Out = Tile[3].Value;
}

// NOLINTNEXTLINE(clang-diagnostic-return-type)
static __device__ int forgets(int *Out) { *Out = 3; }

// CHECK-LABEL: .entry returns
// CHECK-COUNT-2: st.global
__global__ void returns(int *Out) {
  forgets(Out);
  Out[9] = 4;
}

// CHECK-LABEL: .entry fetches
// CHECK:       tex.2d
// CHECK:       vprintf
__global__ void fetches(cudaTextureObject_t Texture) {
  printf("%f", tex2D<float>(Texture, 1, 2));
}
}

#if defined(INITIALIZED)
__global__ void initialized(int *Out) {
  __shared__ Zeroed One{1};
  *Out = One.Value;
}
#elif defined(TRAIT)
bool IsLambda = __nv_is_extended_device_lambda_closure_type(Zeroed);
#elif defined(PRAGMA)
#pragma nv_abi preserve_n_data(1)
#endif
