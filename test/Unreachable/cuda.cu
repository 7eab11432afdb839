// assert, __builtin_trap and __builtin_unreachable, with and without
// optimisation.
// RUN: for level in -O0 -O2; do \
// RUN:   %clang $level --offload-arch=sm_60 --cuda-feature=+ptx80 --cuda-device-only -S %s -o %t.ptx && \
// RUN:   FileCheck %s --implicit-check-not='exit;' < %t.ptx && %ptxas-verify < %t.ptx || exit 1; done
// REQUIRES: hook
#include <cassert>

// CHECK: __assertfail,
// CHECK: exit;
// CHECK-LABEL: .entry traps(
// CHECK: trap; exit;
// CHECK-LABEL: .entry assumes(
extern "C" __global__ void asserts(int *Out) { assert(*Out); }

extern "C" __global__ void traps(int *Out) {
  if (*Out)
    __builtin_trap();
  *Out = 1;
}

extern "C" __global__ void assumes(int *Out) {
  if (*Out)
    __builtin_unreachable();
  *Out = 1;
}
