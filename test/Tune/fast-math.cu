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
// CHECK: lg2.approx.f32
KERNEL(power, powf(X, Y))

// A logarithm would fail for a negative base.
// CHECK-LABEL: .entry whole(
// CHECK-NOT: lg2.approx
KERNEL(whole, powf(X, 3) + powf(X, 101) + powf(X, N) + powf(-2, Y))
