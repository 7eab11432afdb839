// Host and device, for several GPUs: each cubin in the fatbin has its twins'
// code once.
// REQUIRES: hook
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang -O2 --offload-arch=sm_75,sm_90,sm_100 %s %link-cuda -o app
// RUN: kernel-dups app | FileCheck %s && cuobjdump -sass app | grep 'Function :' | count 6
// CHECK: total: 0 of
// CHECK: share the code of a twin already: 3
//
// A section that is not known keeps the twins apart, unless any layout will do.
// RUN: printf '%%s\n' '#!/bin/bash' 'ptxas "$@" || exit' 'while [[ $# -gt 1 && $1 != --output-file ]]; do shift; done' \
// RUN:   '[[ $1 != --output-file ]] || LC_ALL=C sed -i s/.nv.callgraph/.nv.something/g "$2"' > odd-ptxas && chmod +x odd-ptxas
// RUN: %clang -O1 --offload-arch=sm_100 --ptxas-path=%t/odd-ptxas -Rpass-missed=ptx- -c %s -o odd.o 2>&1 | FileCheck %s --check-prefix=REMARK
// REMARK: remark: the twins in an sm_100 cubin keep their own code: cubins with a section '.nv.something' are not verified
// RUN: %clang -O1 --offload-arch=sm_100 --ptxas-path=%t/odd-ptxas -save-temps -Xclang -mllvm -Xclang '-ptx-passes=ptx-default<any-layout>' -c %s -o any.o
// RUN: kernel-dups any.o | grep 'total: 0 of'
// RUN: %stock-clang -O2 --offload-arch=sm_90 --ptxas-path=%build/bin/ptxas-once -Xcuda-ptxas --explain -c %s 2>&1 | grep 'restored 1 kernels'
// RUN: %clang -O2 --offload-arch=sm_90 -fgpu-rdc -c %s -o rdc.o && kernel-dups rdc.o | grep '; 2 kernels'
//
// RUN: %clang -O2 --offload-arch=sm_90 -mllvm -ptx-passes= -c %s -o off.o
// RUN: %stock-clang -O2 --offload-arch=sm_90 -c %s -o stock.o && cmp off.o stock.o

template <int> __global__ void k(int *Out) { *Out += 1; }

int main() {
  k<0><<<1, 1>>>(nullptr);
  k<1><<<1, 1>>>(nullptr);
}
