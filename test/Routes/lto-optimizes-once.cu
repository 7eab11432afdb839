// With LTO, the device linker optimises, and gives the PTX that clang does.
// REQUIRES: hook, cuda, ptxas, nvlink
// UNSUPPORTED: sanitizers
// DEFINE: %{device} = %clang --offload-arch=sm_90 --cuda-device-only -O3 %s
// DEFINE: %{lto} = %{device} -fgpu-rdc -foffload-lto -c
// DEFINE: %{link} = clang-nvlink-wrapper -arch sm_90 --save-temps --plugin-opt=-mattr=+ptx80 -o out.cubin
// DEFINE: %{load} = --plugin-opt=-load-pass-plugin=%plugin
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{device} -S -mllvm '-ptx-passes=ptx-default<ptxas-flag=-O3>' -o clang.ptx
// RUN: %{lto} -DNVPTX_PASSES_AT_LINK -o first.bc && llvm-dis < first.bc | grep alloca
// RUN: %{link} %{load} first.bc && FileCheck %s < out*.s && FileCheck %s < clang.ptx
//
// Each file has its own copy of libdevice's functions, and the link renames the
// second.
// RUN: %{lto} -DNVPTX_PASSES_AT_LINK -DSum=Other -o second.bc
// RUN: %{link} %{load} first.bc second.bc && not grep 'lg2\|ex2\|rcp' out*.s
//
// The link optimises even where no pass can run, or there is debug info. A link
// without the plugin still compiles the atomic.
// RUN: %{lto} -DNVPTX_PASSES_AT_LINK -DSum=Other -mllvm -ptx-passes=ptx-tune -o tuned.bc
// RUN: %{link} %{load} first.bc tuned.bc 2>&1 | grep 'the same -ptx-passes' && not grep local_depot out*.s
// RUN: %{lto} -DNVPTX_PASSES_AT_LINK -DSum=Other -g --cuda-noopt-device-debug -o debug.bc
// RUN: %{link} %{load} -g first.bc debug.bc 2>&1 | grep 'with debug info under LTO' && not grep local_depot out*.s
// RUN: %{link} first.bc && grep atom out*.s
//
// A file is optimised at once if the link may lack the plugin.
// RUN: %{lto} -o early.bc 2>/dev/null && llvm-dis < early.bc | not grep alloca

// CHECK-NOT: .func
// CHECK: .entry Sum
// CHECK-COUNT-5: ld.global
// CHECK-NOT: {{fence|membar}}
// CHECK: atom{{.*}}cas

inline __device__ float square(float X) { return powf(X, 2); }

// NOLINTNEXTLINE(readability-identifier-naming): a macro renames it.
extern "C" __global__ void Sum(int *Out, const float *In, int Count, int Step) {
  float Total = 0;
  for (int I = static_cast<int>(threadIdx.x); I < Count; I += Step)
    Total += In[I];
  atomicCAS(Out, 0, static_cast<int>(powf(square(Total), 2)));
}
