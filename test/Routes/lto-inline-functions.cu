// Under LTO, each file inlines its own copy of an inline function, as it does
// without. The address and the static variables are still one.
// REQUIRES: hook, cuda, ptxas, nvlink
// UNSUPPORTED: sanitizers
// DEFINE: %{lto} = %clang --offload-arch=sm_90 --cuda-device-only -fgpu-rdc -foffload-lto -DNVPTX_PASSES_AT_LINK -c %s
// DEFINE: %{link} = clang-nvlink-wrapper -arch sm_90 --save-temps --plugin-opt=-mattr=+ptx80 -o out.cubin --plugin-opt=-load-pass-plugin=%plugin
// RUN: rm -rf %t && mkdir %t && cd %t && %{lto} -O3 -Dkernel=precise -o precise.bc
// RUN: for flags in '-O3 -ffast-math' -O0; do %{lto} $flags -Dkernel=other -o other.bc && \
// RUN:   %{link} other.bc precise.bc && FileCheck %s < out.s || exit 1; done
// RUN: grep 'global.*Calls.*;' out.s | grep -v 'ld\.\|st\.\|mov\.' | count 1
//
// The back end cannot compile what virtual function elimination leaves for the
// end of the link.
// RUN: %{lto} -O3 -Dkernel=other -fvirtual-function-elimination -fvisibility=hidden -o other.bc
// RUN: %{link} other.bc precise.bc && grep 'entry other' out.s

// A function that is never inlined keeps its symbol, for other files to call.
// RUN: llvm-nm precise.bc | grep 'W _Z5twicef'

// CHECK-LABEL: .entry precise
// CHECK-NOT: {{call.*divide|approx}}
// CHECK-DAG: div.rn.f32
// CHECK-DAG: mov.b64 {{.*}}, _Z6divideff;

inline __device__ float divide(float X, float Y) {
  static int Calls;
  return ++Calls > 3 ? X / Y : 0;
}

inline __device__ __noinline__ float twice(float X) { return X + X; }

struct Shape {
  __device__ virtual float area() = 0;
};

extern "C" __attribute__((visibility("default"))) __global__ void
kernel(float *Data, float (**Address)(float, float), Shape *Any) {
  Data[0] = divide(Data[1], Data[2]);
  *Address = divide;
  Data[3] = twice(Any->area());
}
