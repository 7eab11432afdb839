// clang 20 and 21 run the passes that need no hook, and say what is missing.
// DEFINE: %{compile} = %hookless-clang -fpass-plugin=%hookless-plugin -Wno-unknown-cuda-version -O2 -nocudalib -nocudainc --offload-arch=sm_70 --cuda-feature=+ptx63 --cuda-device-only -S %s -o -
// RUN: %{compile} 2>&1 | FileCheck %s --check-prefixes=WARN,CHECK
// RUN: %{compile} -fplugin=%hookless-plugin -mllvm -ptx-passes=ptx-legalize-warp 2>&1 | FileCheck %s --implicit-check-not=warning
// WARN: warning: nvptx-passes: short pointers and deduplication need clang 22 or compileToPTX
// CHECK: shfl.sync.down.b32
//
// A pipeline of their own is run too, and not dropped.
// RUN: %{compile} -fplugin=%hookless-plugin -mllvm '-ptx-passes=ptx-legalize-warp,ptx-tune,function(ptx-lower-unreachable)' -Rpass=ptx- -Rpass-missed=ptx- 2>&1 | FileCheck %s --check-prefix=OWN --implicit-check-not=warning
// OWN: remark: kernels without launch bounds, such as 'k(int*)', are not tuned: {{.*}} needs clang 22
// OWN: remark: ended a path in 'k(int*)' with exit
[[noreturn]] __attribute__((device)) void fail();

__attribute__((global)) void k(int *Out) {
  if (*Out < 0)
    fail();
  *Out = __nvvm_shfl_down_i32(*Out, 1, 31);
}
