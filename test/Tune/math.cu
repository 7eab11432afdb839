// Constant operands of math functions are used, also after inlining.
// REQUIRES: hook
// RUN: %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o - | tee %t | FileCheck %s --implicit-check-not=ptx-tune && %ptxas-verify < %t
//
// A note that nothing reads is harmless.
// RUN: %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o - -mllvm '-ptx-passes=ptx-tune<no-math>' | %ptxas-verify

#define KERNEL(Name, Expression)                                               \
  extern "C" __global__ void Name(double *Out, double X, int N) {              \
    *Out = Expression;                                                         \
  }

static __device__ double raised(double X, double Y) { return pow(X, Y); }

// CHECK-LABEL: .entry constant(
// CHECK-NOT: {{call|fma}}
// CHECK: 4634204016564240384
KERNEL(constant, raised(log2(16.0), 3))

// CHECK-LABEL: .entry square(
// CHECK-NOT: call
// CHECK: mul.rn.f64
// CHECK-NOT: {{call|fma}}
KERNEL(square, raised(X, 2) - 1)

// CHECK-LABEL: .entry sixth(
// CHECK-NOT: call
// CHECK: fma.rn.f64
// CHECK-NOT: call
KERNEL(sixth, pow(X, 6.0))

// CHECK-LABEL: .entry root(
// CHECK-NOT: call
// CHECK-DAG: sqrt.rn.f64
// CHECK-DAG: 0dFFF0000000000000
KERNEL(root, pow(X, 0.5))

// CHECK-LABEL: .entry scale(
// CHECK-NOT: call
KERNEL(scale, pow(2.0, double(N)) * pow(-1.0, double(N)))

// CHECK-LABEL: .entry twice(
// CHECK: __internal_accurate_pow
// CHECK-NOT: __internal_accurate_pow
KERNEL(twice, pow(X, 2.5) * (N ? pow(X, 2.5) : 1))

// CHECK-LABEL: .entry denormal(
// CHECK: __internal_accurate_pow
KERNEL(denormal, pow(3.0, -670.0))
