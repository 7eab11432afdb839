// A kernel's copy of a helper is nobody else's business, in relocatable code
// too.
// REQUIRES: hook
// RUN: %clang -O3 -nocudainc -nocudalib --offload-arch=sm_90 --cuda-feature=+ptx80 --cuda-device-only -S -fgpu-rdc -Werror %s -o %t.ptx \
// RUN:   -mllvm '-ptx-passes=ptx-kernel<name=a;no-inline;own-callees>,ptx-default'
// RUN: FileCheck %s < %t.ptx
// CHECK-DAG: {{^}}.visible .func {{.*}} get(
// CHECK-DAG: {{^}}.func {{.*}} get_$_own(

extern "C" __attribute__((device, noinline)) int get(int *At) { return *At; }
extern "C" __attribute__((global)) void a(int *Data) { *Data = get(Data + 1); }
extern "C" __attribute__((global)) void b(int *Data) { *Data = get(Data + 2); }
