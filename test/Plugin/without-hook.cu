// clang 20 and 21 reach the same driver from the end of their optimiser.
// DEFINE: %{compile} = %hookless-clang -fpass-plugin=%hookless-plugin -Wno-unknown-cuda-version -O2 -nocudalib -nocudainc --offload-arch=sm_70 --cuda-feature=+ptx63 --cuda-device-only -S %s -o -
// RUN: %{compile} -fplugin=%hookless-plugin -mllvm '-ptx-passes=ptx-default<max-block=256>' 2>&1 | tee %t | FileCheck %s --check-prefixes=CHECK,NARROW --implicit-check-not=warning && %ptxas-verify < %t
// RUN: %{compile} -fplugin=%hookless-plugin -mllvm -ptx-passes=ptx-legalize-warp 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: shfl.sync.down.b32
// NARROW: st.volatile.shared.{{.}}32 [%r{{[0-9]+}}]
//
// With debug info they run the passes that need no PTX, and say what is
// missing.
// RUN: %{compile} -g --cuda-noopt-device-debug 2>&1 | FileCheck %s --check-prefix=WARN
// WARN: warning: nvptx-passes: with debug info {{.*}} short pointers, deduplication, reports and tuning files are left out
// WARN: shfl.sync.down.b32
//
// A pipeline of their own is run too, and not dropped.
// RUN: %{compile} -fplugin=%hookless-plugin -mllvm '-ptx-passes=ptx-launch<ptxas=none>,ptx-legalize-warp,ptx-tune,function(ptx-lower-unreachable)' -Rpass=ptx- -Rpass-missed=ptx- 2>&1 | FileCheck %s --check-prefix=OWN --implicit-check-not=warning
// OWN: remark: kernels without launch bounds, such as 'k(int*)', are not tuned
// OWN: remark: ended a path in 'k(int*)' with exit
[[noreturn]] __attribute__((device)) void fail();

__attribute__((global)) void k(int *Out) {
  if (*Out < 0)
    fail();
  static volatile __attribute__((shared)) int Tile[32];
  Tile[__nvvm_shfl_down_i32(*Out, 1, 31)] = 1;
}
