// Functions are approximated only as far as their flags allow.
// REQUIRES: hook
// DEFINE: %{compile} = %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o -
// RUN: %{compile} -ffast-math | tee %t | FileCheck %s && %ptxas-verify < %t
// RUN: %{compile} | FileCheck %s --check-prefix=STRICT
// RUN: %{compile} -fapprox-func | FileCheck %s --check-prefix=APPROX
// APPROX: tanh.approx
// APPROX-LABEL: .entry power(
// APPROX-NOT: lg2.approx
// STRICT-NOT: {{tanh|lg2|sin}}.approx

#define KERNEL(Name, Expression)                                               \
  extern "C" __global__ void Name(float *Out, float X, float Y, int N) {       \
    *Out = Expression;                                                         \
  }

// CHECK-LABEL: .entry growth(
// CHECK-NOT: fma
// CHECK: ex2.approx.f32
// CHECK-NOT: fma
KERNEL(growth, exp(X))

// CHECK-LABEL: .entry others(
// CHECK-DAG: tanh.approx.f32
// CHECK-DAG: sin.approx.f32
// CHECK-DAG: lg2.approx.f32
KERNEL(others, tanhf(X) * tanf(X) * log10f(X))

// CHECK-LABEL: .entry power(
// CHECK-NOT: abs
// CHECK: lg2.approx.f32
KERNEL(power, powf(X, Y))

// A logarithm alone would fail for a negative base.
// CHECK-LABEL: .entry cube(
// CHECK-NOT: lg2.approx
KERNEL(cube, powf(X, 3))

// CHECK-LABEL: .entry odd(
// CHECK: abs.f32
// CHECK: lg2.approx.f32
// CHECK: copysign.f32
KERNEL(odd, powf(X, 101))

// CHECK-LABEL: .entry whole(
// CHECK: abs.f32
// CHECK: lg2.approx.f32
// CHECK: 0f3F800000
KERNEL(whole, powf(X, 2.0F * N + 1))

// CHECK-LABEL: .entry negative(
// CHECK: ex2.approx.f32
// CHECK: selp.f32
KERNEL(negative, powf(-3, Y))
