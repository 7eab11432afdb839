// The plugin honours what the stock back end does. Switched off it gives the
// same bytes, and so it does when it emits a module itself that has nothing to
// narrow.
// REQUIRES: hook
// DEFINE: %{device} = -nocudainc -nocudalib --offload-arch=sm_80 --cuda-device-only -S %s -o -
// RUN: for flags in -O0 '-O0 -g' -O1 -O3 '-O3 -g' '-O2 -ffp-contract=off' '-O2 -ffast-math' '-O2 -fgpu-rdc' \
// RUN:     '-O2 -fgpu-flush-denormals-to-zero' '-O2 -mllvm -nvptx-prec-divf32=0' '-O2 -fno-verbose-asm'; do \
// RUN:   %stock-clang $flags %{device} > %t.stock && \
// RUN:   %clang $flags -mllvm -ptx-passes= %{device} | diff - %t.stock && \
// RUN:   %clang $flags %{device} | diff - %t.stock && %ptxas-verify < %t.stock || exit 1; done
// RUN: %clang -O2 -Rpass=ptx- %{device} 2>&1 | grep 'are 32-bit'
// RUN: %exits 1 %clang -mllvm '-ptx-passes=ptx-short-ptr<x>' %{device} 2>&1 | grep "error: -ptx-passes: ptx-short-ptr: invalid parameter 'x'"
__attribute__((global)) void k(float *Out, float A, float B) {
  *Out = A * B + Out[1] / A;
}
