// clang 20 and 21 run the passes that need no hook, and say what is missing.
// DEFINE: %{compile} = %hookless-clang -fpass-plugin=%hookless-plugin -Wno-unknown-cuda-version -O2 -nocudalib -nocudainc --offload-arch=sm_70 --cuda-feature=+ptx63 --cuda-device-only -S %s -o -
// RUN: %{compile} 2>&1 | FileCheck %s --check-prefixes=WARN,CHECK
// RUN: %{compile} -fplugin=%hookless-plugin -mllvm -ptx-passes=ptx-legalize-warp 2>&1 | FileCheck %s --implicit-check-not=warning
// WARN: warning: nvptx-passes: short pointers and deduplication need clang 22 or compileToPTX
// CHECK: shfl.sync.down.b32
__attribute__((global)) void k(int *Out) {
  *Out = __nvvm_shfl_down_i32(*Out, 1, 31);
}
