// One file holds a map for each architecture; "folded" has what they agree on.
// REQUIRES: hook
// DEFINE: %{compile} = cd %t && %clang -O2 --cuda-device-only -S %s -mllvm '-ptx-passes=ptx-default<fold;map=%t.json>'
// DEFINE: %{map} = tr -d ' \n' < %t.json | FileCheck %s --match-full-lines
//
// RUN: mkdir -p %t && echo '{"version": 1, "folded": {"old": "gone"}}' > %t.json
// RUN: %{compile} --offload-arch=sm_80 && %{map} --check-prefix=ONE
// ONE: {"version":1,"folded":{"copy":"base","paced":"base"},"architectures":{"sm_80":{"copy":"base","paced":"base"}}}
//
// RUN: rm %t.json && %{compile} --offload-arch=sm_80,sm_90 && %{map} --check-prefix=TWO
// TWO: {"version":1,"folded":{"copy":"base"},"architectures":{"sm_80":{"copy":"base","paced":"base"},"sm_90":{"copy":"base"}}}
//
// RUN: %{compile} --offload-arch=sm_80 -DSTEP=3 && %{map} --check-prefix=REBUILT
// REBUILT: {"version":1,"folded":{},"architectures":{"sm_80":{"paced":"base"},"sm_90":{"copy":"base"}}}
#if __CUDA_ARCH__ < 900
#define PACE 2
#else
#define PACE 5
#endif
#ifndef STEP
#define STEP 2
#endif

extern "C" __global__ void base(int *P) { *P *= 2; }
extern "C" __global__ void copy(int *P) { *P *= STEP; }
extern "C" __global__ void paced(int *P) { *P *= PACE; }
