// Only CUDA's own atomics are relaxed. An order that the user wrote is kept.
// REQUIRES: hook
// DEFINE: %{compile} = %clang --offload-arch=sm_90 --cuda-device-only -S %s -o - -fno-verbose-asm
// RUN: %{compile} -O3 | tee %t | FileCheck %s --implicit-check-not=fence && %ptxas-verify < %t
//
// The note travels with the IR, which stock llc compiles as it always did.
// RUN: %{compile} -O3 -emit-llvm > %t.ll && %llc -mcpu=sm_90 -mattr=+ptx80 -asm-verbose=false < %t.ll | FileCheck %s --implicit-check-not=fence
// RUN: llc -mcpu=sm_90 -mattr=+ptx80 < %t.ll | grep fence.sc.sys | count $((%major < 23 ? 3 : 1))
//
// Without the repair, a fence of atomicCAS may be all that orders another
// atomic.
// RUN: %{compile} -O3 -mllvm '-ptx-passes=ptx-tune<atomics>' -Rpass-missed=ptx- 2>&1 | FileCheck %s --check-prefix=ALONE%major
// ALONE22: keeps its fence: other atomics of this file lose their order
// ALONE23-NOT: keeps its fence

// CHECK-LABEL: .entry builtIn(
// CHECK: atom.relaxed.gpu.global.cas.b32
// CHECK: atom.relaxed.gpu.shared.cas.b64
// CHECK: atom{{(.relaxed.gpu)?}}.global.add.u32
extern "C" __global__ void builtIn(int *Words, bool Which) {
  __shared__ unsigned long long Owner;
  Words[1] = atomicCAS(Words, 0, 1);
  Words[2] = int(atomicCAS(&Owner, 0, 1));
  // The optimiser makes one instruction of these.
  if (Which)
    atomicAdd(Words + 3, 1);
  else
    atomicAdd(Words + 4, 2);
}

// CHECK-LABEL: .entry written(
// CHECK: fence.sc.sys;
// CHECK: atom.acquire.sys.shared.cas.b32
// CHECK: atom.release.sys.global.add.u32
extern "C" __global__ void written(int *Words) {
  __shared__ int Lock;
  int Expected = 0;
  __atomic_compare_exchange_n(&Lock, &Expected, 1, false, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
  __atomic_fetch_add(Words, 1, __ATOMIC_RELEASE);
}
