// What the target lacks is an error at its line, and no crash in the back end.
// DEFINE: %{compile} = %clang -O2 -gline-tables-only --cuda-device-only -S %s -o %t.ptx
// RUN: rm -f %t.ptx; %exits 1 %{compile} --offload-arch=sm_60 --cuda-feature=+ptx61 2>&1 | FileCheck %s --implicit-check-not='Cannot select'
// RUN: test ! -e %t.ptx
// RUN: %{compile} --offload-arch=sm_80 --cuda-feature=+ptx80 && %ptxas-verify < %t.ptx
// REQUIRES: hook

extern "C" __device__ unsigned
matchAny(unsigned, unsigned) __asm("llvm.nvvm.match.any.sync.i32");

__global__ void k(unsigned *Out) {
  // CHECK: no-legal-form.cu:[[@LINE+1]]:{{.*}} error: {{.*}}'k(unsigned int*)' uses match.sync, which needs sm_70 with PTX 6.0 or later; the target is sm_60 with PTX 6.1
  Out[0] = matchAny(~0U, Out[0]);
  // CHECK: no-legal-form.cu:[[@LINE+1]]:{{.*}} uses redux.sync, which needs sm_80 with PTX 7.0
  asm("redux.sync.add.u32 %0, %0, 15;" : "+r"(Out[1]));
  // CHECK: no-legal-form.cu:[[@LINE+1]]:{{.*}} uses activemask, which needs sm_30 with PTX 6.2
  asm volatile("activemask.b32 %0;" : "=r"(Out[2]));
}
